// release: 21..
// flags: --enable-preview
// javac: --enable-preview --release $RELEASE
import java.util.ArrayList;
import java.util.List;

// Bindings nest, end with their scope however it ends, and survive a collection and a stack overflow.
public class ScopedValues {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static final List<ScopedValue<Integer>> MANY = new ArrayList<>();

    static void bindForever(int depth) {
        ScopedValue.where(USER, "depth " + depth).run(() -> bindForever(depth + 1));
    }

    static void bindEach(int i) {
        if (i < MANY.size()) {
            ScopedValue.where(MANY.get(i), i).run(() -> bindEach(i + 1));
            return;
        }
        System.gc();
        System.out.println("more than the cache holds: " + MANY.stream().mapToInt(ScopedValue::get).sum());
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100; i++) {
            MANY.add(ScopedValue.newInstance());
        }
        Runnable job = () -> ScopedValue.where(USER, "outer").run(() -> {
            ScopedValue.where(USER, "inner").run(() -> System.out.println(USER.get()));
            try {
                ScopedValue.where(USER, "failing").run(() -> Integer.parseInt(USER.get()));
            } catch (NumberFormatException e) {
                System.out.println(e.getMessage() + ", then " + USER.get());
            }
            try {
                bindForever(0);
            } catch (StackOverflowError e) {
                System.out.println("after an overflow: " + USER.get());
            }
            bindEach(0);
        });
        job.run();
        System.out.println(USER.isBound());
        Thread.ofVirtual().start(job).join();
    }
}
