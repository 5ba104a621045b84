# Wrong: guards the array with X < 50000, although 50000 may be doubled too.
from collections import deque

start, goal = map(int, input().split())
moves = [-1] * 100_001
moves[start] = 0
waiting = deque([start])
while waiting:
    here = waiting.popleft()
    if here == goal:
        print(moves[here])
        break
    for there in (here - 1, here + 1, here * 2 if here < 50_000 else here):
        if 0 <= there <= 100_000 and moves[there] < 0:
            moves[there] = moves[here] + 1
            waiting.append(there)
