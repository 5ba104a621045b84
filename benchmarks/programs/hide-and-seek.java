import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = sc.nextInt();
        int k = sc.nextInt();
        int[] time = new int[100001];
        Queue<Integer> q = new LinkedList<>();
        q.add(n);
        time[n] = 1;
        while (time[k] == 0) {
            int x = q.poll();
            for (int next : new int[] {x - 1, x + 1, x * 2}) {
                if (next < 0 || next > 100000 || time[next] != 0) continue;
                time[next] = time[x] + 1;
                q.add(next);
            }
        }
        System.out.println(time[k] - 1);
    }
}
