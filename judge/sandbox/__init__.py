"""Run a program under limits. This layer knows how a run ended, and nothing of verdicts."""
