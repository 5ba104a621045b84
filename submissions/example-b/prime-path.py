from collections import deque


def is_prime(n):
    return n > 1 and all(n % i for i in range(2, int(n**0.5) + 1))


primes = {str(n).zfill(4) for n in range(10000) if is_prime(n)}

t = int(input())
for _ in range(t):
    a, b = input().split()
    visited = {a: 0}
    q = deque([a])
    while q and b not in visited:
        now = q.popleft()
        for i in range(4):
            for d in "0123456789":
                new = now[:i] + d + now[i + 1 :]
                if new in primes and new not in visited:
                    visited[new] = visited[now] + 1
                    q.append(new)
    print(visited.get(b, "Impossible"))
