import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;

/** The library gives a hot handle a form of its own, once, even if the code that calls it is compiled by then. */
public class HotConstants {
    static final MethodHandle FIRST = find(), SECOND = find();

    static int twice(int n) { return 2 * n; }

    static MethodHandle find() {
        try {
            return MethodHandles.lookup().findStatic(HotConstants.class, "twice", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int call(int n, boolean second) throws Throwable {
        return second ? (int) SECOND.invokeExact(n) : (int) FIRST.invokeExact(n);
    }

    public static void main(String[] args) throws Throwable {
        long before = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount(), sum = call(1, true);
        for (int i = 0; i < 20_000_000; i++) {
            sum += call(i, false);
        }
        for (int i = 0; i < 200_000; i++) {
            sum += call(i, true);
        }
        long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() - before;
        System.out.println(sum + (loaded < 300 ? ", with few classes" : ", with " + loaded + " classes"));
    }
}
