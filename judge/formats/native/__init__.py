"""Our own problem.yaml. docs/problem-format.md is its reference."""
