# Crashes: the table of primes has no entry for 9999.
from collections import deque
from math import isqrt

is_prime = [n >= 1000 and all(n % d for d in range(2, isqrt(n) + 1)) for n in range(9999)]


def fewest_steps(start, goal):
    seen = {start}
    waiting = deque([(start, 0)])
    while waiting:
        here, steps = waiting.popleft()
        if here == goal:
            return steps
        for place in (1, 10, 100, 1000):
            for digit in range(10):
                there = here + (digit - here // place % 10) * place
                if is_prime[there] and there not in seen:
                    seen.add(there)
                    waiting.append((there, steps + 1))
    return "Impossible"


for _ in range(int(input())):
    print(fewest_steps(*map(int, input().split())))
