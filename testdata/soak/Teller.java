import java.util.concurrent.CountDownLatch;

/** Mixture redefines this class again and again, with another number in EDITION, while its methods run and call C. */
class Teller {
    static final String EDITION = "edition 0000000";

    static native void bind();
    static native void announce(int edition);
    static native String relay(int[] awaited, Runnable task);

    static String edition() { return EDITION; }

    static int number(String edition) { return Integer.parseInt(edition, "edition ".length(), edition.length(), 10); }

    /** Goes through C, which waits for an edition. */
    static void serve(int awaited, Runnable task) {
        String own = EDITION;
        int[] kept = {awaited};
        String called = relay(kept, task);
        check(own, EDITION, called, awaited);
    }

    /** Waits without C, so that a virtual thread can give up its stack. */
    static void queue(CountDownLatch open) throws InterruptedException {
        String own = EDITION;
        open.await();
        int least = Mixture.edition;
        check(own, EDITION, edition(), least);
    }

    /** A frame keeps its constants, and a new call has the latest. */
    static void check(String before, String after, String called, int least) {
        if (before != after || number(called) < Math.max(least, number(before))) {
            throw new AssertionError(before + ", " + after + ", " + called + ", " + least);
        }
    }
}
