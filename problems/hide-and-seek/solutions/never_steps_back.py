# Wrong: steps back only when it is already past K.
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
    for there in (here - 1,) if here > goal else (here + 1, here * 2):
        if 0 <= there <= 100_000 and moves[there] < 0:
            moves[there] = moves[here] + 1
            waiting.append(there)
