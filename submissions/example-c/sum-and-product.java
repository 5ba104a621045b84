import java.util.*;

public class Main {
    static int countFactors(int n) {
        for (int i = 2; i * i <= n; i++)
            if (n % i == 0) return 1 + countFactors(n / i);
        return n > 1 ? 1 : 0;
    }

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int k = sc.nextInt();
        int m = sc.nextInt();
        int start = Math.pow(10, k - 1);
        int answer = 0;
        for (int n = start; n < start * 10; n++) {
            if (String.valueOf(n).chars().distinct().count() != k) continue;
            if (n % 2 == 0 ? n < 8 : countFactors(n - 2) != 1) continue;
            int x = n;
            while (x % m == 0) x /= m;
            if (countFactors(x) == 2) answer++;
        }
        System.out.println(answer);
    }
}
