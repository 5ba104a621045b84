from collections import deque

prime = [True] * 10000
for i in range(2, 100):
    for j in range(i * i, 10000, i):
        prime[j] = False

graph = {}
for p in range(1000, 10000):
    if prime[p]:
        graph[p] = []
        for unit in (1, 10, 100, 1000):
            base = p - p // unit % 10 * unit
            for nx in range(base, base + 10 * unit, unit):
                if nx >= 1000 and nx != p and prime[nx]:
                    graph[p].append(nx)


def bfs(a, b):
    dist = {a: 0}
    q = deque([a])
    while q:
        x = q.popleft()
        if x == b:
            return dist[x]
        for nx in graph[x]:
            if nx not in dist:
                dist[nx] = dist[x] + 1
                q.append(nx)
    return "Impossible"


for _ in range(int(input())):
    a, b = map(int, input().split())
    print(bfs(a, b))
