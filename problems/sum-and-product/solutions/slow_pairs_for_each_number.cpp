// Slow: goes through the pairs of primes afresh for every number.
#include <iostream>
#include <set>
#include <string>
#include <vector>

std::vector<long long> primes;

bool qualifies(int number, int divisor) {
    int rest = number;
    while (rest % divisor == 0) rest /= divisor;
    bool is_sum = false, is_product = false;
    for (long long p : primes) {
        if (p > number) break;
        for (long long q : primes) {
            if (q > p || p + q > number) break;
            if (p != q && p + q == number) is_sum = true;
            if (p * q == rest) is_product = true;
        }
    }
    return is_sum && is_product;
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
            count += qualifies(number, divisor);
    }
    std::cout << count << '\n';
}
