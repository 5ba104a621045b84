"""Print a start of at most LIMIT and a goal in the far half of the road. Arguments: SEED LIMIT."""

import random
import sys

seed, limit = map(int, sys.argv[1:])
# Unlike randint, getrandbits gives the same numbers in every Python version.
bits = random.Random(seed).getrandbits
print(bits(32) % (limit + 1), 50_000 + bits(32) % 50_001)
