"""Writing a problem for somewhere else: a contest system, Gradescope, or a student's machine.

Each target turns a problem into a `Bundle`, and destination.py writes that as a folder or a ZIP.
"""
