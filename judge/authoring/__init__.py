"""A setter's tools: starting a problem, and checking its tests, solutions and checker."""
