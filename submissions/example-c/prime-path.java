import java.util.*;

public class Main {
    public static void main(String[] args) {
        boolean[] notPrime = new boolean[10000];
        for (int i = 2; i < 100; i++)
            for (int j = i * i; j < 10000; j += i) notPrime[j] = true;

        Scanner sc = new Scanner(System.in);
        int t = sc.nextInt();
        while (t-- > 0) {
            int a = sc.nextInt();
            int b = sc.nextInt();
            Map<Integer, Integer> dist = new HashMap<>();
            Queue<Integer> q = new LinkedList<>();
            dist.put(a, 0);
            q.add(a);
            while (!q.isEmpty() && !dist.containsKey(b)) {
                int now = q.poll();
                for (int i = 0; i < 4; i++) {
                    char[] digits = String.valueOf(now).toCharArray();
                    for (char c = i == 0 ? '1' : '0'; c <= '9'; c++) {
                        digits[i] = c;
                        int next = Integer.parseInt(new String(digits));
                        if (notPrime[next] || dist.containsKey(next)) continue;
                        dist.put(next, dist.get(now) + 1);
                        q.add(next);
                    }
                }
            }
            System.out.println(dist.containsKey(b) ? "" + dist.get(b) : "Impossible");
        }
    }
}
