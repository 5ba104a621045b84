from itertools import permutations

k, m = map(int, input().split())
size = 10**k
prime = [False, False] + [True] * size
primes = []
for i in range(2, size):
    if prime[i]:
        primes.append(i)
        for j in range(i * i, size, i):
            prime[j] = False


def check_sum(n):
    if n % 2 == 1:
        return n > 4 and prime[n - 2]
    for p in primes:
        if p * 2 >= n:
            break
        if prime[n - p]:
            return True
    return False


def check_product(n):
    while n % m == 0:
        n //= m
    for p in primes:
        if p * p > n:
            break
        if n % p == 0:
            return prime[n // p]
    return False


answer = 0
for digits in permutations("0123456789", k):
    n = int("".join(digits))
    if digits[0] != "0" and check_sum(n) and check_product(n):
        answer += 1
print(answer)
