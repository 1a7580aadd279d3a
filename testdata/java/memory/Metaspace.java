// flags: -XX:MaxMetaspaceSize=16m -XX:+ExitOnOutOfMemoryError -XX:+DisableExplicitGC
// status: 3
import java.io.DataInputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Loaders that are dropped never fill the metaspace; loaders that leak do, and that ends the VM. */
public class Metaspace {
    public static class Plugin {
        static final String TEN = "0123456789", HUNDRED = TEN + TEN + TEN + TEN + TEN + TEN + TEN + TEN + TEN + TEN,
            SOME = HUNDRED + HUNDRED + HUNDRED + HUNDRED + HUNDRED, MORE = SOME + SOME + SOME + SOME + SOME, MOST = MORE + MORE + MORE;
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        WeakReference<Object> weak = new WeakReference<>(new Object());
        System.gc();
        System.out.println("collected: " + (weak.get() == null));

        DataInputStream in = new DataInputStream(Metaspace.class.getResourceAsStream("Metaspace$Plugin.class"));
        byte[] bytes = new byte[in.available()];
        in.readFully(bytes);
        for (int i = 0; i < 3000; i++) {
            new Loader().define(bytes);
        }
        System.out.println("dropped loaders fit");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("no hook runs")));
        List<Class<?>> leak = new ArrayList<>();
        while (leak.size() < 100_000) {
            leak.add(new Loader().define(bytes));
        }
    }
}
