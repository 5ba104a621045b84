"""Kattis and ICPC problem packages. docs/formats.md says what is supported."""
