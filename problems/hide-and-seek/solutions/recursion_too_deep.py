# Crashes: recurses once for each step back, which a long walk cannot afford.
def fewest_moves(start, goal):
    if start == goal:
        return 0
    if start > goal:
        return 1 + fewest_moves(start - 1, goal)
    if goal == 1:
        return 1
    if goal % 2 == 0:
        return min(goal - start, 1 + fewest_moves(start, goal // 2))
    return 1 + min(fewest_moves(start, goal - 1), fewest_moves(start, goal + 1))


print(fewest_moves(*map(int, input().split())))
