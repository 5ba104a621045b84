import java.nio.file.*;
import java.util.*;

public class Main {
    static int depth(int left) { return left == 0 ? 0 : 1 + depth(left - 1); }

    public static void main(String[] args) throws Exception {
        String action = new Scanner(new java.io.File("/dev/stdin")).next();
        if (action.equals("ordinary")) {
            Path file = Files.createTempFile("note", null);
            Thread thread = new Thread(() -> new Random().nextInt());
            thread.start();
            thread.join();
            Thread.sleep(10);
            Files.write(file, "ok 예".getBytes());
            System.out.println(Files.readAllLines(file).get(0));
        } else if (action.equals("deep")) {
            System.out.println(depth(1000000));
        } else if (action.equals("crash")) {
            System.out.println((new int[1])[action.length()]);
        } else {
            List<byte[]> held = new ArrayList<>();
            for (int n = action.equals("grow") ? 1024 : 300; n > 0; n--) held.add(new byte[1 << 20]);
        }
    }
}
