"""Grading a class: the download and the roster in, the record and the marks out."""
