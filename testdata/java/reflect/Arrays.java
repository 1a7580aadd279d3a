import java.lang.reflect.Array;
import java.util.concurrent.Callable;

/** java.lang.reflect.Array: every conversion, and every refusal. */
public class Arrays {
    static void show(String what, Callable<Object> action) {
        try {
            Object result = action.call();
            System.out.println(what + " = " + (result instanceof Object[] ? result.getClass() : result));
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, Number.class};
        Object[] values = {true, (byte) -2, 'z', (short) -300, -16777217, Long.MAX_VALUE - 1, 0.1f, 0.1, "text", null};
        for (Class<?> type : types) {
            Object array = Array.newInstance(type, 3);
            for (Object value : values) {
                show(type + " set " + value, () -> { Array.set(array, 2, value); return Array.get(array, 2); });
            }
            for (int i = 0; i < 8; i++) {
                Class<?> other = types[i];
                Object value = values[i];
                String word = Character.toUpperCase(other.getName().charAt(0)) + other.getName().substring(1);
                show(type + " get" + word, () -> call("get" + word, new Class<?>[] {Object.class, int.class}, array, 2));
                show(type + " set" + word, () -> {
                    call("set" + word, new Class<?>[] {Object.class, int.class, other}, array, 1, value);
                    return Array.get(array, 1);
                });
            }
            show(type + " past the end", () -> Array.get(array, 3));
            show(type + " before the start", () -> { Array.set(array, -1, "text"); return null; });
            show(type + " null before the start", () -> { Array.set(array, -1, null); return null; });
        }
        show("length of null", () -> Array.getLength(null));
        show("length of text", () -> Array.getLength("text"));
        show("element of text", () -> Array.getInt("text", 0));
        show("void", () -> Array.newInstance(void.class, 1));
        show("null", () -> Array.newInstance(null, 1));
        show("negative", () -> Array.newInstance(int.class, -4));
        show("negative inside", () -> Array.newInstance(int.class, 0, -4));
        show("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        show("256 dimensions", () -> Array.newInstance(int.class, new int[256]));
        show("one more than 255", () -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 1));
        show("two more than 254", () -> Array.newInstance(Array.newInstance(int.class, new int[254]).getClass(), 1, 1));
        show("nested", () -> java.util.Arrays.deepToString((Object[]) Array.newInstance(long[].class, 2, 1)));
    }

    static Object call(String name, Class<?>[] parameters, Object... args) throws Exception {
        try {
            return Array.class.getMethod(name, parameters).invoke(null, args);
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw (Exception) e.getCause();
        }
    }
}
