import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** The library's contended classes are padded without any option. */
public class PaddedCells {
    public static void main(String[] args) throws Exception {
        Field holder = Unsafe.class.getDeclaredField("theUnsafe");
        holder.setAccessible(true);
        Unsafe unsafe = (Unsafe) holder.get(null);
        for (String name : new String[] {"Striped64$Cell", "AtomicLong"}) {
            Field value = Class.forName("java.util.concurrent.atomic." + name).getDeclaredField("value");
            System.out.println(name + " " + (unsafe.objectFieldOffset(value) >= 128));
        }
    }
}
