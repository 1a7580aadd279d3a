import java.lang.reflect.Field;
import sun.misc.Unsafe;

// Unsafe changes a static final that hot code has read. Under java the outcome depends on what is compiled by then.
public class Finals {
    static final Integer WRITTEN = 1, READ = 10;

    static int hot() {
        return WRITTEN + READ;
    }

    static int sum() {
        int sum = 0;
        for (int i = 0; i < 1_000_000; i++) {
            sum += hot();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe"), written = Finals.class.getDeclaredField("WRITTEN");
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);
        System.out.println(sum());
        System.out.println("read " + Finals.class.getDeclaredField("READ").get(null));
        unsafe.putObject(unsafe.staticFieldBase(written), unsafe.staticFieldOffset(written), 2);
        System.out.println(sum());
    }
}
