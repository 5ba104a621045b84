#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, k;
    cin >> n >> k;
    vector<int> moves(100001, -1);
    queue<int> waiting;
    waiting.push(n);
    moves[n] = 0;
    while (moves[k] < 0) {
        int here = waiting.front();
        waiting.pop();
        for (int next : {here - 1, here + 1, here * 2}) {
            if (next < 0 || next > 100000 || moves[next] >= 0) continue;
            moves[next] = moves[here] + 1;
            waiting.push(next);
        }
    }
    cout << moves[k] << '\n';
}
