// release: 17..
import java.util.*;

/** The methods that ObjectMethods gives a record. */
public class Records {
    record Empty() {}
    record All(byte b, short h, char c, int i, long l, float f, double d, boolean z, String s, Object o, Integer box) {}
    record Größe<T>(T länge, T breite) {}

    record Loud(String name) {
        void tell() {
            StringBuilder frames = new StringBuilder(name);
            for (StackTraceElement f : new Throwable().getStackTrace()) frames.append(' ').append(f.getMethodName());
            System.out.println(frames);
        }
        @Override public String toString() { tell(); return name.equals("silent") ? null : name; }
        @Override public int hashCode() { tell(); return name.length(); }
        @Override public boolean equals(Object other) { tell(); return true; }
    }

    static All all(int changed) {
        return new All((byte) (changed == 0 ? 1 : -1), (short) (changed == 1 ? 1 : -2), changed == 2 ? 'a' : '\u20ac', changed == 3 ? 1 : 3,
            changed == 4 ? 1 : 1L << 40 | 1, changed == 5 ? 1 : Float.NaN, changed == 6 ? 0.0 : -0.0, changed != 7,
            changed == 8 ? "s" : null, changed == 9 ? null : List.of(1), changed == 10 ? null : 1000);
    }

    public static void main(String[] args) {
        System.out.println(new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()) + " " + new Empty().equals(null));
        for (int changed = -1; changed <= 10; changed++) {
            All all = all(changed);
            System.out.println(all + " " + all.hashCode() + " " + all.equals(all(-1)) + " " + all.equals(all) + " " + all.equals("all"));
        }
        var pair = new Größe<>(new Loud("first"), new Loud("silent"));
        System.out.println(pair.toString());
        System.out.println(pair.hashCode());
        System.out.println(pair.equals(new Größe<>(1, 2)));
        record Local(int n) {}
        System.out.println(new Local(1));
    }
}
