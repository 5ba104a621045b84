// Slow: goes through the pairs of primes afresh for every number.
#include <iostream>
#include <set>
#include <string>
#include <vector>

std::vector<long long> primes;

bool is_product(int number, int divisor) {
    while (number % divisor == 0) number /= divisor;
    for (long long p : primes) {
        for (long long q : primes) {
            if (p * q > number) break;
            if (p * q == number) return true;
        }
    }
    return false;
}

bool is_sum(int number) {
    for (long long p : primes)
        for (long long q : primes)
            if (p != q && p + q == number) return true;
    return false;
}

int main() {
    int digits, divisor, end = 1, count = 0;
    std::cin >> digits >> divisor;
    for (int i = 0; i < digits; i++) end *= 10;
    for (int n = 2; n < end; n++) {
        int factor = 2;
        while (factor * factor <= n && n % factor != 0) factor++;
        if (factor * factor > n) primes.push_back(n);
    }
    for (int number = end / 10; number < end; number++) {
        std::string text = std::to_string(number);
        if (std::set<char>(text.begin(), text.end()).size() == text.size())
            count += is_product(number, divisor) && is_sum(number);
    }
    std::cout << count << '\n';
}
