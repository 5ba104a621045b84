// Slow: tries every walk of 0 steps, then of 1, and so on, and remembers nothing.
#include <iostream>
#include <string>

bool is_prime(int number) {
    int divisors = 0;
    for (int divisor = 1; divisor * divisor <= number; divisor++) divisors += number % divisor == 0;
    return divisors == 1;
}

bool reaches(const std::string& here, const std::string& goal, int steps) {
    if (steps == 0) return here == goal;
    for (int place = 0; place < 4; place++) {
        std::string there = here;
        for (char digit = place == 0 ? '1' : '0'; digit <= '9'; digit++) {
            there[place] = digit;
            if (there == here || !is_prime(std::stoi(there))) continue;
            if (reaches(there, goal, steps - 1)) return true;
        }
    }
    return false;
}

int main() {
    int cases;
    std::cin >> cases;
    while (cases--) {
        std::string start, goal;
        std::cin >> start >> goal;
        int steps = 0;
        while (!reaches(start, goal, steps)) steps++;
        std::cout << steps << '\n';
    }
}
