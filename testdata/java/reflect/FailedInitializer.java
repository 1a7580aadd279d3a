// release: 21..
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** Members that were reflected on by their class's initialiser, which then failed. */
public class FailedInitializer {
    static Method method;
    static Field field;

    static class Broken {
        static int count;
        static void work() {}

        static {
            try {
                method = Broken.class.getDeclaredMethod("work");
                method.invoke(null);
                field = Broken.class.getDeclaredField("count");
                field.get(null);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
            if (count == 0) throw new IllegalStateException("broken");
        }
    }

    static void show(Callable<Object> call) {
        try {
            System.out.println(call.call());
        } catch (Throwable e) {
            e.printStackTrace(System.out);
        }
    }

    public static void main(String[] args) {
        show(Broken::new);
        show(() -> method.invoke(null));
        show(() -> field.get(null));
    }
}
