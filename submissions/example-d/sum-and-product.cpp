#include <iostream>
#include <set>
#include <string>
using namespace std;

int countFactors(int n) {
    for (int i = 2; i * i <= n; i++)
        if (n % i == 0) return 1 + countFactors(n / i);
    return n > 1;
}

int main() {
    int k, m, start = 1, answer = 0;
    cin >> k >> m;
    for (int i = 1; i < k; i++) start *= 10;
    for (int n = start; n < start * 10; n++) {
        string s = to_string(n);
        if (set<char>(s.begin(), s.end()).size() != s.size()) continue;
        if (n % 2 == 0 ? n < 8 : countFactors(n - 2) != 1) continue;
        int x = n;
        if (x % m == 0) x /= m;
        if (countFactors(x) == 2) answer++;
    }
    cout << answer << endl;
}
