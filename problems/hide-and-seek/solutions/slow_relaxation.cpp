// Slow: sweeps the whole road until nothing improves, and a sweep gains only one step back.
#include <iostream>
#include <vector>

int main() {
    int start, goal;
    std::cin >> start >> goal;
    if (start >= goal) {
        std::cout << start - goal << '\n';
        return 0;
    }
    const int last = goal + 1;
    std::vector<int> moves(last + 1, 1000000);
    moves[start] = 0;
    for (bool improved = true; improved;) {
        improved = false;
        for (int here = 0; here <= last; here++) {
            for (int there : {here - 1, here + 1, here * 2}) {
                if (there >= 0 && there <= last && moves[here] + 1 < moves[there]) {
                    moves[there] = moves[here] + 1;
                    improved = true;
                }
            }
        }
    }
    std::cout << moves[goal] << '\n';
}
