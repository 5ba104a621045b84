// Marks the sum and the product of every pair of primes, then builds the numbers digit by digit.
#include <iostream>
#include <vector>

std::vector<char> is_sum, is_product;
int divisor;

int count(int number, int digits_left, int used) {
    if (digits_left == 0) {
        int rest = number;
        while (rest % divisor == 0) rest /= divisor;
        return is_sum[number] && is_product[rest];
    }
    int total = 0;
    for (int digit = number == 0 ? 1 : 0; digit <= 9; digit++)
        if (!(used >> digit & 1))
            total += count(number * 10 + digit, digits_left - 1, used | 1 << digit);
    return total;
}

int main() {
    int digits, end = 1;
    std::cin >> digits >> divisor;
    for (int i = 0; i < digits; i++) end *= 10;

    std::vector<long long> primes;  // their products do not fit in 32 bits
    std::vector<char> composite(end);
    for (int n = 2; n < end; n++) {
        if (composite[n]) continue;
        primes.push_back(n);
        for (int multiple = 2 * n; multiple < end; multiple += n) composite[multiple] = true;
    }
    is_sum.resize(end);
    is_product.resize(end);
    for (long long p : primes) {
        for (long long q : primes) {
            if (q > p || p + q >= end) break;
            if (p != q) is_sum[p + q] = true;
            if (p * q < end) is_product[p * q] = true;
        }
    }
    std::cout << count(0, digits, 0) << '\n';
}
