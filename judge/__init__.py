"""An online-judge style grader."""

__version__ = "0.1.0"
