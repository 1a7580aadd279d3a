package host;

import java.io.Closeable;
import java.io.File;
import java.lang.ref.SoftReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Deploys web.jar again and again. The arguments are how often, and the kinds of leak. */
public class Host {
    public static final List<Object> LISTENERS = new LinkedList<>();
    public static final Map<Class<?>, Object> CACHE = new WeakHashMap<>();
    public static final List<SoftReference<Object>> SOFT = new ArrayList<>();
    public static final ThreadLocal<List<Object>> SESSION = ThreadLocal.withInitial(ArrayList::new);
    public static final Timer TIMER = new Timer("shared timer", true);
    public static final ScheduledThreadPoolExecutor SCHEDULER = new ScheduledThreadPoolExecutor(1);
    public static final CountDownLatch FINALIZING = new CountDownLatch(1);
    public static Object last;

    /** Whether to do what the advice says. */
    public static final boolean FIXED = Boolean.getBoolean("fixed");

    /** Fills metaspace with the classes of one loader, which is no leak. */
    static void generate() {
        Class<?>[] all = {Runnable.class, Closeable.class, Cloneable.class, Comparable.class, Readable.class, Appendable.class,
            CharSequence.class, Iterable.class, java.util.EventListener.class, java.util.RandomAccess.class};
        ClassLoader loader = new URLClassLoader(new URL[0]);
        for (int set = 1; set < 1 << all.length; set++) {
            List<Class<?>> some = new ArrayList<>();
            for (int i = 0; i < all.length; i++) if ((set >> i & 1) != 0) some.add(all[i]);
            java.lang.reflect.Proxy.newProxyInstance(loader, some.toArray(new Class<?>[0]), (proxy, method, arguments) -> null);
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[1].equals("proxies")) generate();
        URL[] path = {new File("web.jar").toURI().toURL()};
        String kind = args[1];
        if (kind.equals("scheduled")) SCHEDULER.prestartCoreThread();
        SCHEDULER.setRemoveOnCancelPolicy(FIXED);
        List<Object> deployed = new ArrayList<>();
        List<ExecutorService> pools = new ArrayList<>();
        ClassLoader parent = Host.class.getClassLoader();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            URLClassLoader loader = new URLClassLoader(path, kind.equals("parent") && !FIXED && last != null ? (ClassLoader) last : parent) {
                @Override
                public Class<?> loadClass(String name) throws ClassNotFoundException {
                    return name.startsWith("web.") ? findClass(name) : super.loadClass(name);
                }
            };
            Closeable app = (Closeable) loader.loadClass("web.App").getConstructor(String.class).newInstance(kind);
            if (kind.equals("context")) {
                ExecutorService pool = Executors.newSingleThreadExecutor(work -> new Thread(work, "pool"));
                pool.submit(() -> Thread.currentThread().setContextClassLoader(FIXED ? parent : loader)).get();
                pools.add(pool);
            }
            if (kind.equals("parent")) last = loader;
            if (kind.equals("local") && !FIXED || kind.equals("open")) deployed.add(app);
            if (FIXED) app.close();
            if (!kind.equals("open")) loader.close();
        }
        if (kind.equals("finalizer")) {
            System.gc();
            FINALIZING.await();
        }
        if (FIXED) last = null;
        System.out.println("all deployed");
        if (kind.matches("thread|timer|scheduled|context|local|open")) System.exit(0);
        if (deployed.size() + pools.size() > 0) throw new AssertionError("The lists are in use up to here.");
    }
}
