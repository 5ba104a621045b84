# Wrong: the list of primes starts at 1.
from math import isqrt

digits, divisor = map(int, input().split())
end = 10**digits
composites = {n for d in range(2, isqrt(end) + 1) for n in range(d * d, end, d)}
primes = [n for n in range(1, end) if n not in composites]
prime_set = set(primes)
products = {p * q for p in primes if p * p < end for q in primes if p * q < end}


def is_sum(number):
    terms = [2] if number % 2 else primes
    return any(number - p in prime_set and number - p != p for p in terms)


count = 0
for number in range(end // 10, end):
    if len(set(str(number))) < digits:
        continue
    rest = number
    while rest % divisor == 0:
        rest //= divisor
    if rest in products and is_sum(number):
        count += 1
print(count)
