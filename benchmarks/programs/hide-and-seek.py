from collections import deque

n, k = map(int, input().split())
dist = [-1] * 100001
dist[n] = 0
q = deque([n])
while dist[k] == -1:
    x = q.popleft()
    for nx in (x - 1, x + 1, x * 2):
        if 0 <= nx <= 100000 and dist[nx] == -1:
            dist[nx] = dist[x] + 1
            q.append(nx)
print(dist[k])
