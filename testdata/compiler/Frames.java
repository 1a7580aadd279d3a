// Each fault comes from two inlined frames deep, in a method that has long been running without it.
public class Frames {
    static final int WARM = 300_000;
    static final int[] NUMBERS = {1, 2, 3};

    static int inner(int[] array, int index, Object boxed) {
        int element = array[index];
        if (element == 3) {
            throw new IllegalStateException("three");
        }
        return (Integer) boxed / (2 - element);
    }

    static int middle(int[] array, int index, Object boxed) {
        return inner(array, index, boxed) + 1;
    }

    static int hot(int[] array, int index, Object boxed) {
        int sum = 0;
        for (int i = 0; i < 2; i++) {
            sum += middle(array, index, boxed);
        }
        return sum;
    }

    static void fail(int[] array, int index, Object boxed) {
        int sum = 0;
        try {
            for (int i = 0; i < WARM; i++) {
                sum += hot(NUMBERS, 0, 7);
            }
            hot(array, index, boxed);
        } catch (RuntimeException e) {
            System.out.println(sum);
            e.printStackTrace(System.out);
        }
    }

    static Throwable look(boolean now) {
        return now ? new Throwable("still running") : null;
    }

    static Throwable lookThrough(int i) {
        return look(i % 1000 == 999);
    }

    public static void main(String[] args) {
        fail(null, 0, 7);
        fail(NUMBERS, 3, 7);
        fail(NUMBERS, 2, 7);
        fail(NUMBERS, 1, 7);
        fail(NUMBERS, 0, "seven");
        Throwable last = null;
        for (int i = 0; i < 10 * WARM; i++) {
            last = lookThrough(i);
        }
        last.printStackTrace(System.out);
    }
}
