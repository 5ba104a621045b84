// Crashes: the sieve starts at p * p, and 46349 * 46349 is negative in 32 bits.
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

public class SquareOverflows {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int digits = in.nextInt();
        int divisor = in.nextInt();
        int end = (int) Math.pow(10, digits);
        boolean[] composite = new boolean[end];
        List<Integer> primes = new ArrayList<>();
        for (int p = 2; p < end; p++) {
            if (composite[p]) continue;
            primes.add(p);
            for (int multiple = p * p; multiple < end; multiple += p) composite[multiple] = true;
        }
        boolean[] isSum = new boolean[end];
        boolean[] isProduct = new boolean[end];
        for (int p : primes) {
            for (int q : primes) {
                if (p != q && p + q < end) isSum[p + q] = true;
                if ((long) p * q < end) isProduct[p * q] = true;
            }
        }
        int count = 0;
        for (int number = end / 10; number < end; number++) {
            if (Integer.toString(number).chars().distinct().count() < digits) continue;
            int rest = number;
            while (rest % divisor == 0) rest /= divisor;
            if (isSum[number] && isProduct[rest]) count++;
        }
        System.out.println(count);
    }
}
