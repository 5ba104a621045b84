"""Frozen types and errors. Nothing here reads a file or starts a process."""
