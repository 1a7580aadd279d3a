package web;

import host.Host;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.lang.reflect.Proxy;
import java.security.Provider;
import java.security.Security;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Logger;
import javax.management.ObjectName;

/** Leaks in the ways that it is asked to. Closing it applies the fixes. */
public class App implements Closeable {
    static class Buffer {}

    public interface StatsMBean {}

    public static class Stats implements StatsMBean {}

    static final ThreadLocal<Buffer> BUFFER = new ThreadLocal<>();

    private final List<Callable<?>> fixes = new ArrayList<>();
    private Object previous;

    public App(String kinds) throws Exception {
        for (String kind : kinds.split(",")) leak(kind);
    }

    private void fix(Runnable fix) {
        fixes.add(java.util.concurrent.Executors.callable(fix));
    }

    private void leak(String kind) throws Exception {
        String unique = "app" + System.identityHashCode(this);
        switch (kind) {
        case "threadlocal":
            BUFFER.set(new Buffer());
            fix(BUFFER::remove);
            break;
        case "session":
            Host.SESSION.get().add(new Buffer());
            fix(Host.SESSION::remove);
            break;
        case "static":
            Host.LISTENERS.add(this);
            fix(() -> Host.LISTENERS.remove(this));
            break;
        case "weakmap":
            Host.CACHE.put(App.class, this);
            fix(() -> Host.CACHE.remove(App.class));
            break;
        case "soft":
            Host.SOFT.add(new SoftReference<>(this));
            break;
        case "previous":
            previous = Host.last;
            Host.last = this;
            fix(() -> previous = null);
            break;
        case "thread":
            CountDownLatch running = new CountDownLatch(1);
            Thread poller = new Thread(() -> poll(running), "poller");
            poller.start();
            running.await();
            fixes.add(() -> {
                poller.interrupt();
                poller.join();
                return null;
            });
            break;
        case "task":
            TimerTask task = new TimerTask() {
                @Override
                public void run() {}
            };
            Host.TIMER.schedule(task, 3_600_000);
            fix(() -> {
                task.cancel();
                Host.TIMER.purge();
            });
            break;
        case "timer":
            new Timer("own timer");
            break;
        case "driver":
            Driver driver = (Driver) Proxy.newProxyInstance(App.class.getClassLoader(), new Class<?>[] {Driver.class}, (p, m, a) -> null);
            DriverManager.registerDriver(driver);
            fixes.add(() -> {
                DriverManager.deregisterDriver(driver);
                return null;
            });
            break;
        case "hook":
            Thread hook = new Thread(() -> {});
            Runtime.getRuntime().addShutdownHook(hook);
            fix(() -> Runtime.getRuntime().removeShutdownHook(hook));
            break;
        case "provider":
            Security.addProvider(new Provider(unique, 1, "") {});
            fix(() -> Security.removeProvider(unique));
            break;
        case "mbean":
            ObjectName name = new ObjectName("web:name=" + unique);
            ManagementFactory.getPlatformMBeanServer().registerMBean(new Stats(), name);
            fixes.add(() -> {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
                return null;
            });
            break;
        case "scheduled":
            Future<?> scheduled = Host.SCHEDULER.schedule(() -> {}, 1, TimeUnit.HOURS);
            fix(() -> scheduled.cancel(false));
            break;
        case "property":
            System.getProperties().put(unique, this);
            fix(() -> System.getProperties().remove(unique));
            break;
        case "uncaught":
            Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
            Thread.setDefaultUncaughtExceptionHandler((thread, e) -> e.printStackTrace());
            fix(() -> Thread.setDefaultUncaughtExceptionHandler(before));
            break;
        case "classvalue":
            ClassValue<Object> value = new ClassValue<Object>() {
                @Override
                protected Object computeValue(Class<?> type) {
                    return new Buffer();
                }
            };
            value.get(String.class);
            fix(() -> value.remove(String.class));
            break;
        case "finalizer":
            new Object() {
                @Override
                protected void finalize() throws InterruptedException {
                    Host.FINALIZING.countDown();
                    Thread.sleep(Long.MAX_VALUE);
                }
            };
            break;
        case "handler":
            Handler handler = new ConsoleHandler() {};
            Logger.getGlobal().addHandler(handler);
            fix(() -> Logger.getGlobal().removeHandler(handler));
            break;
        }
    }

    private static void poll(CountDownLatch running) {
        running.countDown();
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException stop) {
            return;
        }
    }

    @Override
    public void close() throws IOException {
        for (Callable<?> fix : fixes) {
            try {
                fix.call();
            } catch (Exception e) {
                throw new IOException(e);
            }
        }
    }
}
