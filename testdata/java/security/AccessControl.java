// release: ..21
// flags: -Djava.security.manager
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;

public class AccessControl {
    static final Permission SECRET = new RuntimePermission("secret");

    static String check(Permission permission) {
        try {
            AccessController.checkPermission(permission);
            return "allowed";
        } catch (AccessControlException e) {
            return e.getMessage();
        }
    }

    static void attempt(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) {
        attempt("manager", () -> System.getSecurityManager().getClass());
        attempt("granted property", () -> System.getProperty("os.name"));
        attempt("other property", () -> System.getProperty("user.home"));
        attempt("file", () -> Files.write(Paths.get("file"), new byte[0]));
        attempt("loader", () -> new ClassLoader() {});
        attempt("members", () -> String.class.getDeclaredFields());
        attempt("internal package", () -> Class.forName("sun.misc.Unsafe"));
        attempt("providers in restricted packages", () -> Arrays.toString(Security.getProviders()));
        attempt("privileged", () -> AccessController.doPrivileged((PrivilegedAction<String>) () -> check(SECRET)));
        attempt("checked", () -> AccessController.doPrivileged((PrivilegedExceptionAction<String>) () -> { throw new java.io.IOException("x"); }));
        attempt("unchecked", () -> AccessController.doPrivileged((PrivilegedExceptionAction<String>) () -> { throw new IllegalStateException(); }));
        attempt("the library's own privileges", () -> String.format("%tY %s", new Date(1L << 40), java.time.ZoneId.of("Asia/Tokyo").getRules()));
        attempt("new thread", () -> {
            FutureTask<String> task = new FutureTask<>(() -> check(SECRET));
            new Thread(task).start();
            return task.get();
        });
    }
}
