#include <iostream>
#include <queue>
#include <vector>
using namespace std;

bool notPrime[10000];

int main() {
    for (int i = 2; i < 100; i++)
        for (int j = i * i; j < 10000; j += i) notPrime[j] = true;
    int t;
    cin >> t;
    while (t--) {
        int a, b;
        cin >> a >> b;
        vector<int> dist(10000, -1);
        queue<int> q;
        q.push(a);
        dist[a] = 0;
        while (!q.empty()) {
            int now = q.front();
            q.pop()
            for (int p = 1; p <= 1000; p *= 10) {
                for (int d = 0; d < 10; d++) {
                    int next = now - now / p % 10 * p + d * p;
                    if (next < 1000 || notPrime[next] || dist[next] != -1) continue;
                    dist[next] = dist[now] + 1;
                    q.push(next);
                }
            }
        }
        if (dist[b] == -1) cout << "Impossible\n";
        else cout << dist[b] << "\n";
    }
}
