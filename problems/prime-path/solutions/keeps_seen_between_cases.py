# Wrong: primes seen in one case stay seen in the next.
from collections import deque
from math import isqrt

primes = {n for n in range(1000, 10000) if all(n % d for d in range(2, isqrt(n) + 1))}
seen = set()


def fewest_steps(start, goal):
    seen.add(start)
    waiting = deque([(start, 0)])
    while waiting:
        here, steps = waiting.popleft()
        if here == goal:
            return steps
        for place in (1, 10, 100, 1000):
            for digit in range(10):
                there = here + (digit - here // place % 10) * place
                if there in primes and there not in seen:
                    seen.add(there)
                    waiting.append((there, steps + 1))
    return "Impossible"


for _ in range(int(input())):
    print(fewest_steps(*map(int, input().split())))
