import java.lang.reflect.Array;
import java.util.Arrays;

// The native methods that the compiler writes for itself, with what they must leave to the real ones.
public class Natives {
    static final Class<?>[] CLASSES = {
        Object.class, String.class, Integer.class, Runnable.class, Comparable.class, int.class, void.class, int[].class,
        Runnable[].class, Thread.State.class, Deprecated.class,
    };
    static final Object[] OBJECTS = {new int[3], new String[0], new long[2][], "text", 1, null};

    static String hot(Class<?> c, Object object) {
        String length;
        try {
            length = "" + Array.getLength(object);
        } catch (RuntimeException e) {
            length = e.getClass().getName();
        }
        return c + " " + c.isArray() + " " + c.isPrimitive() + " " + c.isInterface() + " " + c.getSuperclass() + " " + c.getModifiers()
            + " " + c.isInstance(object) + " " + (object != null && c.isAssignableFrom(object.getClass())) + " " + length;
    }

    // Every short length, with the ranges overlapping either way or not at all.
    static int copies() {
        int digest = 0;
        byte[] bytes = new byte[160];
        long[] longs = new long[160];
        Integer[] boxes = new Integer[160];
        for (int length = 0; length < 80; length++) {
            for (int to = 0; to < 80; to++) {
                for (int i = 0; i < bytes.length; i++) {
                    boxes[i] = (int) (longs[i] = bytes[i] = (byte) i);
                }
                for (Object array : new Object[] {bytes, longs, boxes}) {
                    System.arraycopy(array, 40, array, to, length);
                }
                digest = digest * 31 + Arrays.hashCode(bytes) + Arrays.hashCode(longs) + Arrays.hashCode(boxes);
            }
        }
        return digest;
    }

    public static void main(String[] args) {
        System.out.println(copies());
        for (int round = 200; round >= 0; round--) {
            for (Class<?> c : CLASSES) {
                for (Object object : OBJECTS) {
                    String answers = hot(c, object);
                    if (round == 0) {
                        System.out.println(answers);
                    }
                }
            }
        }
    }
}
