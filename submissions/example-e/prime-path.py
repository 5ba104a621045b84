from collections import deque

prime = [True] * 9999
for i in range(2, 100):
    for j in range(i * 2, 9999, i):
        prime[j] = False

for _ in range(int(input())):
    start, end = map(int, input().split())
    count = {start: 0}
    queue = deque([start])
    while queue and end not in count:
        now = queue.popleft()
        for unit in (1000, 100, 10, 1):
            for digit in range(10):
                new = now + (digit - now // unit % 10) * unit
                if new >= 1000 and prime[new] and new not in count:
                    count[new] = count[now] + 1
                    queue.append(new)
    print(count.get(end, "Impossible"))
