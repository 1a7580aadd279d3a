import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

// Static finals change after hot code has read them. Under java the outcome depends on what is compiled by then.
public class Finals {
    static final Integer WRITTEN = 1, READ = 10, HANDLED = 0;

    static int hot() {
        return WRITTEN + READ + HANDLED;
    }

    static int sum() {
        int sum = 0;
        for (int i = 0; i < 1_000_000; i++) {
            sum += hot();
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe"), written = Finals.class.getDeclaredField("WRITTEN");
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);
        System.out.println(sum());
        System.out.println("read " + Finals.class.getDeclaredField("READ").get(null));
        unsafe.putObject(unsafe.staticFieldBase(written), unsafe.staticFieldOffset(written), 2);
        System.out.println(sum());
        Field handled = Finals.class.getDeclaredField("HANDLED");
        handled.setAccessible(true);
        try {
            MethodHandles.lookup().unreflectSetter(handled).invoke(1);
        } catch (IllegalAccessException refusedSinceJdk13) {
            unsafe.putObject(unsafe.staticFieldBase(handled), unsafe.staticFieldOffset(handled), 1);
        }
        System.out.println(sum());
    }
}
