// Searches outwards from the first prime, trying every digit in every place.
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Scanner;

public class Digits {
    static boolean isPrime(int number) {
        for (int divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) return false;
        }
        return true;
    }

    static int[] stepsFrom(int start, boolean[] allowed) {
        int[] steps = new int[10000];
        Arrays.fill(steps, -1);
        steps[start] = 0;
        Queue<Integer> waiting = new ArrayDeque<>();
        waiting.add(start);
        while (!waiting.isEmpty()) {
            int here = waiting.remove();
            for (int place = 1; place <= 1000; place *= 10) {
                for (int digit = 0; digit <= 9; digit++) {
                    int there = here + (digit - here / place % 10) * place;
                    if (allowed[there] && steps[there] < 0) {
                        steps[there] = steps[here] + 1;
                        waiting.add(there);
                    }
                }
            }
        }
        return steps;
    }

    public static void main(String[] args) {
        boolean[] allowed = new boolean[10000];
        for (int number = 1000; number <= 9999; number++) allowed[number] = isPrime(number);
        Scanner in = new Scanner(System.in);
        for (int cases = in.nextInt(); cases > 0; cases--) {
            int start = in.nextInt();
            int goal = in.nextInt();
            int steps = stepsFrom(start, allowed)[goal];
            System.out.println(steps < 0 ? "Impossible" : Integer.toString(steps));
        }
    }
}
