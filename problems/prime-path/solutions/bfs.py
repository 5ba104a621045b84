# Breadth-first search. Two primes are neighbours when they share a pattern such as "1*33".
from collections import defaultdict, deque


def is_prime(number):
    return all(number % divisor for divisor in range(2, 100))


def patterns(prime):
    return [prime[:place] + "*" + prime[place + 1 :] for place in range(4)]


def link_primes():
    primes = [str(number) for number in range(1000, 10000) if is_prime(number)]
    matching = defaultdict(list)
    for prime in primes:
        for pattern in patterns(prime):
            matching[pattern].append(prime)
    return {
        prime: [other for pattern in patterns(prime) for other in matching[pattern]]
        for prime in primes
    }


def fewest_steps(neighbours, start, goal):
    steps = {start: 0}
    waiting = deque([start])
    while waiting and goal not in steps:
        here = waiting.popleft()
        for there in neighbours[here]:
            if there not in steps:
                steps[there] = steps[here] + 1
                waiting.append(there)
    return steps.get(goal, "Impossible")


neighbours = link_primes()
for _ in range(int(input())):
    print(fewest_steps(neighbours, *input().split()))
