"""Print K and an M of LENGTH digits. Arguments: SEED K LENGTH.

The length is chosen because an M longer than K digits divides nothing, and so tests little.
"""

import random
import sys

seed, digits, length = map(int, sys.argv[1:])
low, end = max(2, 10 ** (length - 1)), 10**length
# Unlike randrange, getrandbits gives the same numbers in every Python version.
print(digits, low + random.Random(seed).getrandbits(64) % (end - low))
