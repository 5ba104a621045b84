// Slow: tries every walk of 0 steps, then of 1, and so on, and remembers nothing.
#include <iostream>

bool is_prime(int number) {
    for (int divisor = 2; divisor < number; divisor++)
        if (number % divisor == 0) return false;
    return true;
}

bool reaches(int here, int goal, int steps) {
    if (steps == 0) return here == goal;
    for (int place = 1; place <= 1000; place *= 10) {
        for (int digit = 0; digit <= 9; digit++) {
            int there = here + (digit - here / place % 10) * place;
            if (there == here || there < 1000 || !is_prime(there)) continue;
            if (reaches(there, goal, steps - 1)) return true;
        }
    }
    return false;
}

int main() {
    int cases;
    std::cin >> cases;
    while (cases--) {
        int start, goal, steps = 0;
        std::cin >> start >> goal;
        while (!reaches(start, goal, steps)) steps++;
        std::cout << steps << '\n';
    }
}
