// release: 11..
// flags: -XX:-RestrictContended
// javac: --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED
import java.lang.reflect.Field;
import jdk.internal.vm.annotation.Contended;
import sun.misc.Unsafe;

/** Contended fields share no cache line with others, unless those are of their group. */
public class Padding {
    static class Fields {
        int plain;
        @Contended long alone;
        @Contended long lonely;
        @Contended("pair") int left;
        @Contended("other") byte other;
        @Contended("pair") Object right;
    }

    static class Below extends Fields { int inherited; }

    @Contended static class Whole { int first, second; }

    static class BelowWhole extends Whole { int third; }

    static Unsafe unsafe;

    static long offset(Class<?> c, String name) throws Exception { return unsafe.objectFieldOffset(c.getDeclaredField(name)); }

    public static void main(String[] args) throws Exception {
        Field holder = Unsafe.class.getDeclaredField("theUnsafe");
        holder.setAccessible(true);
        unsafe = (Unsafe) holder.get(null);
        String[] names = {"plain", "alone", "lonely", "left", "other", "right"};
        for (String a : names) {
            StringBuilder near = new StringBuilder();
            for (String b : names) {
                if (Math.abs(offset(Fields.class, a) - offset(Fields.class, b)) < 128) near.append(' ').append(b);
            }
            if (Math.abs(offset(Fields.class, a) - offset(Below.class, "inherited")) < 128) near.append(" inherited");
            System.out.println(a + " is near" + near);
        }
        long first = offset(Whole.class, "first");
        System.out.println((first >= 128) + " " + (Math.abs(offset(Whole.class, "second") - first) < 64) + " " + (offset(BelowWhole.class, "third") - first >= 128));

        Below below = new Below();
        below.right = new int[] {7};
        System.gc();
        System.out.println(((int[]) below.right)[0]);
    }
}
