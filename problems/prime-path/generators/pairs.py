"""Print COUNT random pairs of four-digit primes. Arguments: SEED COUNT."""

import random
import sys

seed, count = map(int, sys.argv[1:])
primes = [n for n in range(1000, 10000) if all(n % divisor for divisor in range(2, 100))]
# Unlike choice, getrandbits gives the same numbers in every Python version.
bits = random.Random(seed).getrandbits
print(count)
for _ in range(count):
    print(primes[bits(32) % len(primes)], primes[bits(32) % len(primes)])
