import java.util.Arrays;

// Compiled and inlined frames overflow the stack, run their finally blocks and give up their locks.
public class Overflow {
    static final Object LOCK = new Object();
    static int entered, left;

    static long hot(int depth) {
        entered++;
        try {
            synchronized (LOCK) {
                return depth == 0 ? 0 : inlined(depth) + depth;
            }
        } finally {
            left++;
        }
    }

    static long inlined(int depth) {
        return hot(depth - 1);
    }

    public static void main(String[] args) {
        for (int round = 0; round < 5; round++) {
            long sum = 0;
            for (int i = 0; i < 2000; i++) {
                sum += hot(100);
            }
            try {
                hot(-1);
            } catch (StackOverflowError e) {
                StackTraceElement[] frames = e.getStackTrace();
                int start = frames[2].getMethodName().equals("hot") ? 2 : 3;
                System.out.println(sum + " " + e + " " + frames.length + " " + Arrays.asList(frames).subList(start, start + 4));
            }
            System.out.println("unfinished: " + (entered - left) + ", locked: " + Thread.holdsLock(LOCK));
        }
    }
}
