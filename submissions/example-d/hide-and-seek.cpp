#include <iostream>
#include <list>
#include <queue>
using namespace std;

bool visited[100001];

int main() {
    int n, k;
    cin >> n >> k;
    if (n >= k) {
        cout << n - k << endl;
        return 0;
    }
    queue<list<int>> paths;
    paths.push({n});
    visited[n] = true;
    while (paths.front().back() != k) {
        list<int> path = paths.front();
        paths.pop();
        int x = path.back();
        for (int next : {x - 1, x + 1, x * 2}) {
            if (next < 0 || next > 100000 || visited[next]) continue;
            visited[next] = true;
            paths.push(path);
            paths.back().push_back(next);
        }
    }
    cout << paths.front().size() - 1 << endl;
}
