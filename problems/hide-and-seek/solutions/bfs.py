# Breadth-first search over the positions, one whole level at a time.
LAST = 100_000


def fewest_moves(start, goal):
    seen = {start}
    level = [start]
    moves = 0
    while goal not in seen:
        following = []
        for here in level:
            for there in (here - 1, here + 1, here * 2):
                if 0 <= there <= LAST and there not in seen:
                    seen.add(there)
                    following.append(there)
        level = following
        moves += 1
    return moves


print(fewest_moves(*map(int, input().split())))
