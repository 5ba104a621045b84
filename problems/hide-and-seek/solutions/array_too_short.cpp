// Wrong: the road ends at 99999, so a route can neither end at 100000 nor turn round there.
#include <iostream>
#include <queue>
#include <vector>

int main() {
    const int size = 100000;
    int start, goal;
    std::cin >> start >> goal;
    if (start >= goal) {
        std::cout << start - goal << '\n';
        return 0;
    }
    std::vector<int> moves(size, -1);
    std::queue<int> waiting;
    moves[start] = 0;
    waiting.push(start);
    for (; !waiting.empty(); waiting.pop()) {
        int here = waiting.front();
        if (here == goal) std::cout << moves[here] << '\n';
        for (int there : {here - 1, here + 1, here * 2}) {
            if (there >= 0 && there < size && moves[there] < 0) {
                moves[there] = moves[here] + 1;
                waiting.push(there);
            }
        }
    }
}
