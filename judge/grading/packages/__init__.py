"""What only Kattis packages need."""
