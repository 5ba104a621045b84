# Wrong: doubles whenever that lands nearer to K, and walks the rest of the way.
position, goal = map(int, input().split())
moves = 0
while position != goal:
    if abs(goal - position * 2) < abs(goal - position):
        position *= 2
    else:
        position += 1 if position < goal else -1
    moves += 1
print(moves)
