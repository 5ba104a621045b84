// Fills in the fewest moves to every position, from left to right.
import java.util.Scanner;

public class Table {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int start = in.nextInt();
        int goal = in.nextInt();
        int[] moves = new int[goal + 1];
        for (int x = 0; x <= goal; x++) {
            moves[x] = Math.abs(x - start);
            if (x > start && x > 1) {
                // An odd position is one step back from the double of (x + 1) / 2.
                int byDoubling = moves[(x + 1) / 2] + 1 + x % 2;
                moves[x] = Math.min(moves[x - 1] + 1, byDoubling);
            }
        }
        System.out.println(moves[goal]);
    }
}
