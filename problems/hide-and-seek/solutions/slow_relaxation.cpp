// Slow: sweeps the whole road until nothing improves, and a sweep gains only one step back.
#include <algorithm>
#include <iostream>
#include <map>

int main() {
    int start, goal;
    std::cin >> start >> goal;
    const int last = std::max(start, goal) + 1;
    std::map<int, int> moves;
    for (int x = 0; x <= last; x++) moves[x] = x == start ? 0 : 1000000;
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
