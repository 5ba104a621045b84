# Checks each K-digit number against a sieve of smallest prime factors.
from math import isqrt

digits, divisor = map(int, input().split())
end = 10**digits

# Smaller factors come later, and overwrite larger ones.
smallest_factor = list(range(end))
for factor in range(isqrt(end), 1, -1):
    for multiple in range(factor * factor, end, factor):
        smallest_factor[multiple] = factor


def is_prime(number):
    return number > 1 and smallest_factor[number] == number


def is_sum(number):
    # One term of an odd sum is even, so it is 2.
    if number % 2 == 1:
        return is_prime(number - 2)
    return any(is_prime(term) and is_prime(number - term) for term in range(number // 2))


def is_product(number):
    while number % divisor == 0:
        number //= divisor
    return is_prime(number // smallest_factor[number])


candidates = [number for number in range(end // 10, end) if len(set(str(number))) == digits]
print(sum(is_product(number) and is_sum(number) for number in candidates))
