"""The Linux runner: exact figures, and confinement that needs no root."""
