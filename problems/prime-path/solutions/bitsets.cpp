// Grows the set of primes within reach by one step at a time, as a bit set.
#include <bitset>
#include <iostream>
#include <vector>

using Numbers = std::bitset<10000>;

int differing_digits(int a, int b) {
    return a == 0 ? 0 : (a % 10 != b % 10) + differing_digits(a / 10, b / 10);
}

int main() {
    Numbers composite;
    std::vector<int> primes;
    for (int n = 2; n < 10000; n++) {
        if (composite[n]) continue;
        if (n >= 1000) primes.push_back(n);
        for (int multiple = n * n; multiple < 10000; multiple += n) composite[multiple] = true;
    }
    std::vector<Numbers> neighbours(10000);
    for (int a : primes)
        for (int b : primes) neighbours[a][b] = differing_digits(a, b) == 1;

    int cases;
    std::cin >> cases;
    while (cases--) {
        int start, goal, steps = 0;
        std::cin >> start >> goal;
        Numbers reached, before;
        reached[start] = true;
        for (; !reached[goal] && reached != before; steps++) {
            before = reached;
            for (int prime : primes)
                if (before[prime]) reached |= neighbours[prime];
        }
        if (reached[goal]) std::cout << steps << '\n';
        else std::cout << "Impossible\n";
    }
}
