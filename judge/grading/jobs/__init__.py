"""What a worker performs: building, running and judging one program. It knows no pool."""
