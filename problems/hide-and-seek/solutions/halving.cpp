// Works backwards from K: an even goal is halved, and an odd one first steps to a neighbour.
#include <algorithm>
#include <iostream>

int fewest_moves(int start, int goal) {
    if (goal <= start) return start - goal;
    if (goal == 1) return 1;
    if (goal % 2 == 0) return std::min(goal - start, 1 + fewest_moves(start, goal / 2));
    return 1 + std::min(fewest_moves(start, goal - 1), fewest_moves(start, goal + 1));
}

int main() {
    int start, goal;
    std::cin >> start >> goal;
    std::cout << fewest_moves(start, goal) << '\n';
}
