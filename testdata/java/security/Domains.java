// release: ..21
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import javax.security.auth.Subject;
import javax.security.auth.x500.X500Principal;

/** Stack inspection, with this class trusted and a copy of Plugin not. */
public class Domains {
    static final Permission SECRET = new RuntimePermission("secret");

    public static class Plugin implements Function<Callable<Object>, Object> {
        public Object apply(Callable<Object> host) {
            try {
                return host.call();
            } catch (Exception e) {
                return e;
            }
        }
    }

    static Object check() {
        AccessController.checkPermission(SECRET);
        return "allowed";
    }

    static class Manager extends SecurityManager {
        List<Class<?>> callers() { return Arrays.asList(getClassContext()); }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        byte[] bytes = Files.readAllBytes(Paths.get(Plugin.class.getResource("Domains$Plugin.class").toURI()));
        Function<Callable<Object>, Object> plugin = (Function<Callable<Object>, Object>) new ClassLoader() {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length, new ProtectionDomain(null, new Permissions())); }
        }.define().getConstructor().newInstance();
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) { return true; }
        });
        PrivilegedAction<Object> action = Domains::check;
        AccessControlContext plugins = (AccessControlContext) plugin.apply(AccessController::getContext);
        Map<String, Callable<Object>> calls = new LinkedHashMap<>();
        calls.put("plain", Domains::check);
        calls.put("privileged", () -> AccessController.doPrivileged(action));
        calls.put("null context", () -> AccessController.doPrivileged(action, null));
        calls.put("plugin's context", () -> AccessController.doPrivileged(action, plugins));
        calls.put("nested", () -> AccessController.doPrivileged((PrivilegedAction<Object>) () -> AccessController.doPrivileged(action), plugins));
        calls.put("limited to it", () -> AccessController.doPrivileged(action, null, SECRET));
        calls.put("limited to another", () -> AccessController.doPrivileged(action, null, new RuntimePermission("other")));
        calls.put("with combiner", () -> AccessController.doPrivilegedWithCombiner(action));
        calls.put("by reflection", () -> AccessController.class.getMethod("doPrivileged", PrivilegedAction.class).invoke(null, action));
        calls.put("plugin inside", () -> AccessController.doPrivileged((PrivilegedAction<Object>) () -> plugin.apply(Domains::check)));
        calls.put("inherited", () -> {
            FutureTask<Object> task = new FutureTask<>(Domains::check);
            new Thread(task).start();
            return task.get();
        });
        calls.forEach((name, call) -> System.out.println(name + ": " + new Plugin().apply(call) + " / " + plugin.apply(call)));

        Subject subject = new Subject();
        subject.getPrincipals().add(new X500Principal("CN=Someone"));
        System.out.println(Subject.doAs(subject, (PrivilegedAction<Object>) () -> Subject.getSubject(AccessController.getContext()).getPrincipals()));
        System.out.println(new Manager().callers());
    }
}
