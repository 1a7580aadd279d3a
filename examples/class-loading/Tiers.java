/** Three loaders exist before main starts, each the parent of the next. */
public class Tiers {
    public static void main(String[] args) throws Exception {
        ClassLoader application = ClassLoader.getSystemClassLoader(), extension = application.getParent();
        System.out.println("the extension loader's parent is " + extension.getParent());
        for (String name : new String[] {"java.lang.String", "sun.security.pkcs11.SunPKCS11", "Tiers"}) {
            ClassLoader definer = Class.forName(name, false, application).getClassLoader();
            System.out.println(name + ": " + (definer == null ? "bootstrap" : definer == extension ? "extension" : "application"));
        }
    }
}

/* Prints:
the extension loader's parent is null
java.lang.String: bootstrap
sun.security.pkcs11.SunPKCS11: extension
Tiers: application
*/
