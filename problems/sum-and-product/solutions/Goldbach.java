// Counts prime factors by trial division. Every even number from 8 to 99998 is a sum of two
// different primes, and an odd number is one only as 2 plus a prime.
import java.util.Scanner;

public class Goldbach {
    static int primeFactors(int number) {
        for (int factor = 2; factor * factor <= number; factor++) {
            if (number % factor == 0) return 1 + primeFactors(number / factor);
        }
        return number > 1 ? 1 : 0;
    }

    static boolean hasDistinctDigits(int number) {
        boolean[] used = new boolean[10];
        for (; number > 0; number /= 10) {
            if (used[number % 10]) return false;
            used[number % 10] = true;
        }
        return true;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int first = (int) Math.pow(10, in.nextInt() - 1);
        int divisor = in.nextInt();
        int count = 0;
        for (int number = first; number < first * 10; number++) {
            if (!hasDistinctDigits(number)) continue;
            boolean isSum = number % 2 == 0 ? number >= 8 : primeFactors(number - 2) == 1;
            int rest = number;
            while (rest % divisor == 0) rest /= divisor;
            if (isSum && primeFactors(rest) == 2) count++;
        }
        System.out.println(count);
    }
}
