import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.CountDownLatch;

// Threads spin for ever, with no allocation or native call, while both collectors have work to do.
public class Spin extends ClassLoader {
    static long sink;

    static void empty() {
        for (;;) { }
    }

    static void counted() {
        for (long i = 0; i < Long.MAX_VALUE; i++) {
            sink += i;
        }
    }

    static long recursive(int depth) {
        return depth == 0 ? 1 : recursive(depth - 1) + recursive(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        Runnable[] spinners = {Spin::empty, Spin::counted, () -> recursive(100)};
        CountDownLatch started = new CountDownLatch(spinners.length);
        for (Runnable spinner : spinners) {
            Thread thread = new Thread(() -> {
                started.countDown();
                spinner.run();
            });
            thread.setDaemon(true);
            thread.start();
        }
        byte[] bytes = Files.readAllBytes(Paths.get("Spin.class"));
        started.await();
        Thread.sleep(100);
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 2000; i++) {
                new Spin().defineClass(null, bytes, 0, bytes.length); // Classes are in Go's heap.
            }
            System.gc();
        }
        System.out.println("finished");
    }
}
