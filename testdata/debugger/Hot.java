/** What HotSession debugs. Each part runs long enough for its frames to be optimised when the debugger stops it. */
public class Hot {
    static final int TURNS = 20_000;
    static final Box LOCK = new Box(0);

    static class Box {
        final int content;
        Box(int content) { this.content = content; }
    }

    static class Refusal extends RuntimeException {
        Refusal() { super(null, null, false, false); }
    }

    static int mark(int turn) { return turn & 1; }

    static long inner(int turn, long wide, double half, Box lock) {
        int same = turn, constant = 7;
        Box fresh = new Box(turn);
        Integer boxed = turn + 1000;
        String unused = "never read";
        synchronized (lock) {
            wide += mark(turn);
        }
        return turn + 3L * same + 5L * constant + 7L * fresh.content + boxed + wide + (long) half;
    }

    static long outer(int turn) {
        float quarter = turn / 4f;
        return inner(turn, turn * 3_000_000_000L, turn / 2.0, LOCK) + (long) quarter;
    }

    static void sum() {
        long total = 0;
        for (int turn = 0; turn <= TURNS; turn++) total += outer(turn);
        System.out.println("total " + total);
    }

    static void refuse(int turn) { throw new Refusal(); }

    static int[] allocate(int turn) { return new int[turn % 2 == 0 ? 1 : -1]; }

    static void passOn(int turn) {
        try {
            allocate(turn);
            refuse(turn);
        } catch (IllegalStateException other) {
            throw new AssertionError(other);
        }
    }

    static int caught(int turn) {
        try {
            passOn(turn);
            return 0;
        } catch (Refusal | NegativeArraySizeException expected) {
            return 1;
        }
    }

    static int descend(int depth) { return descend(depth + 1) + 1; }

    static int enter(int turn, Object monitor) {
        synchronized (monitor) {
            return turn;
        }
    }

    static void contend() throws InterruptedException {
        Object free = new Object();
        Thread rival = new Thread(() -> {
            for (int turn = 0; turn <= TURNS; turn++) enter(turn, turn < TURNS ? free : LOCK);
        });
        synchronized (LOCK) {
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        }
        rival.join();
    }

    public static void main(String[] args) throws Exception {
        for (int part = 0; part < 4; part++) sum();
        int count = 0;
        for (int turn = 0; turn <= 2 * TURNS; turn++) count += caught(turn);
        System.out.println("caught " + count);
        for (int i = 0; i < 3; i++) {
            try {
                descend(0);
            } catch (StackOverflowError expected) {
                count++;
            }
        }
        contend();
        System.out.println("caught " + count);
    }
}
