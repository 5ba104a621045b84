k, m = map(int, input().split())

# how many prime factors each number has
factors = [0] * 98765
for p in range(2, 98765):
    if factors[p] == 0:
        power = p
        while power < 98765:
            for i in range(power, 98765, power):
                factors[i] += 1
            power *= p

count = 0
for n in range(10 ** (k - 1), 10**k):
    if len(set(str(n))) != k:
        continue
    x = n
    while x % m == 0:
        x //= m
    if factors[x] != 2:
        continue
    if (n % 2 == 0 and n > 6) or (n % 2 == 1 and factors[n - 2] == 1):
        count += 1
print(count)
