# Wrong: never divides by 97, so 9409 = 97 * 97 passes for a prime.
from collections import deque

primes = {n for n in range(1000, 10000) if all(n % d for d in range(2, 97))}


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
                if there in primes and there not in seen:
                    seen.add(there)
                    waiting.append((there, steps + 1))
    return "Impossible"


for _ in range(int(input())):
    print(fewest_steps(*map(int, input().split())))
