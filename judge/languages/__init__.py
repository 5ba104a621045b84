"""From the files that someone handed in to a program that can be run."""
