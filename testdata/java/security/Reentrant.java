// release: 17..21
// flags: -Djava.security.manager=allow
import java.security.Permission;

/** A SecurityManager may be the first code in the process to need method handles. */
public class Reentrant {
    static String last;

    public static void main(String[] args) {
        System.setSecurityManager(new SecurityManager() {
            @Override public void checkPermission(Permission permission) {
                last = "asked for " + permission.getName() + " of " + permission.getName().length();
            }
        });
        new ClassLoader() {};
        System.out.println(last);
    }
}
