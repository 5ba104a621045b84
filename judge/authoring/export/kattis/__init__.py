"""The legacy version of the Kattis package format, which Kattis and DOMjudge both install."""
