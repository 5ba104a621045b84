# Wrong: reaches an odd position only from its left, never by doubling past it.
start, goal = map(int, input().split())
moves = [abs(x - start) for x in range(goal + 1)]
for x in range(start + 1, goal + 1):
    moves[x] = moves[x - 1] + 1
    if x % 2 == 0:
        moves[x] = min(moves[x], moves[x // 2] + 1)
print(moves[goal])
