// release: 17..
import java.lang.invoke.MethodHandles;

/** A hidden class has a loader, but no loader can find it by name. */
public class HiddenClass {
    static class Template {}

    public static void main(String[] args) throws Exception {
        byte[] file = HiddenClass.class.getResourceAsStream("HiddenClass$Template.class").readAllBytes();
        Class<?> first = MethodHandles.lookup().defineHiddenClass(file, true).lookupClass();
        Class<?> second = MethodHandles.lookup().defineHiddenClass(file, true).lookupClass();
        System.out.println("same loader: " + (first.getClassLoader() == second.getClassLoader()));
        System.out.println("same class: " + (first == second));
        try {
            Class.forName(first.getName());
        } catch (ClassNotFoundException e) {
            System.out.println("not found by its name");
        }
    }
}

/* Prints:
same loader: true
same class: false
not found by its name
*/
