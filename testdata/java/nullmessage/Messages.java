// release: 17..
import java.util.*;

/** The messages of NullPointerExceptions, for each failing instruction and each source of the null. */
public class Messages {
    static Messages none;
    static int index;
    static Object[][][][][][][] deep = new Object[1][1][1][1][1][1][];
    Messages next = this, end;
    long wide;
    int[] ints;

    static Messages find(Object o, String[] s, StringBuilder b, Objects p, List<?> l, long n) { return null; }
    static int zero() { return 0; }
    void take(double d, long l, Object o) {}

    static void show(Runnable r) {
        try {
            r.run();
            System.out.println("no exception");
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    static void parameter(long skipped, String s) { s.length(); }
    void instance(double skipped, Object o) { ((String) o).length(); }
    static void reassigned(String s) { s = null; s.length(); }
    static void reassignedLater(String s) { s.length(); s = ""; }
    static void perhapsReassigned(String s, boolean b) { if (b) s = ""; s.length(); }
    static void eitherReassigned(String s, boolean b) { if (b) index = 0; else s = ""; s.length(); }
    static void otherReassigned(String s, boolean b) { if (b) s = null; else index = 0; s.length(); }
    static void looping(Messages m) { while (index == 0) m = m.end; }
    static void backwards(Messages m) { for (;;) { m.hashCode(); m = null; } }
    static void afterLoop(Messages m) { for (int i = 0; i < index; i++) m = m.end; m.hashCode(); }
    static void joining(Messages a, Messages b) { do { a.hashCode(); if (index == 0) a = b; } while (index == 0); }
    static void incremented(Object[] a, int i) { i++; a[i].hashCode(); }
    static void caught(String s) { s = null; try { throw new Error(); } catch (Error e) { s.length(); } }
    static void switched(int n, String s) { switch (n) { case 1: s = ""; case 2: case 3: s.length(); } }
    static void sparse(int n, String s) { switch (n) { case 1: return; case 1000: s.length(); } }
    void own() { end.end.wide++; }

    public static void main(String[] args) {
        Messages m = new Messages();
        Object[] objects = new Object[400];
        show(() -> { int[] a = null; a[0]++; });
        show(() -> { long[] a = null; a[0] = 1; });
        show(() -> { double[] a = null; a[0] += 1; });
        show(() -> { float[] a = null; a[0] = 1; });
        show(() -> { boolean[] a = null; a[0] = true; });
        show(() -> { char[] a = null; index = a[0]; });
        show(() -> { short[] a = null; a[0] = 1; });
        show(() -> { Object[] a = null; a[0] = a; });
        show(() -> index = m.ints.length);
        show(() -> { synchronized (none) { index = 0; } });
        show(() -> { throw null; });
        show(() -> m.wide = none.wide = 1);
        show(() -> m.end.take(1, 2, m.ints = null));
        show(() -> find(null, null, null, null, null, 0).hashCode());
        show(() -> find(null, null, null, null, null, 0).next.hashCode());
        show(() -> m.next.next.next.next.next.next.end.hashCode());
        show(() -> deep[0][0][0][0][0][0][0].hashCode());
        show(() -> objects[zero()].hashCode());
        show(() -> objects[index].hashCode());
        show(() -> objects[index + 1].hashCode());
        show(() -> objects[100].hashCode());
        show(() -> objects[300].hashCode());
        show(() -> objects[(int) m.wide].hashCode());
        show(() -> objects[(new int[1])[0]].hashCode());
        show(() -> (new Object[1])[0].hashCode());
        show(() -> new Messages().end.hashCode());
        show(() -> (index == 0 ? none : m).hashCode());
        show(() -> ((List<?>) null).size());
        show(() -> ((int[]) null).clone());
        show(() -> index = new HashMap<String, Integer>().get(""));
        show(() -> parameter(0, null));
        show(() -> m.instance(0, null));
        show(() -> reassigned(""));
        show(() -> reassignedLater(null));
        show(() -> perhapsReassigned(null, false));
        show(() -> eitherReassigned(null, true));
        show(() -> otherReassigned(null, true));
        show(() -> looping(m));
        show(() -> backwards(m));
        show(() -> afterLoop(null));
        show(() -> joining(m, null));
        show(() -> incremented(objects, 0));
        show(() -> caught(""));
        show(() -> switched(2, null));
        show(() -> sparse(1000, null));
        show(m::own);
        show(() -> { throw new NullPointerException(); });
        show(() -> Objects.requireNonNull(null));
        show(() -> System.arraycopy(null, 0, null, 0, 0));
        show(() -> new String((char[]) null));
    }
}
