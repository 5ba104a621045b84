"""Time-limit compliance: whether a program will pass, by how much, and how its time grows."""
