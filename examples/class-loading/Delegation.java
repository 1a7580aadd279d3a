/** A request goes up through the parents, and each searches on the way back until one has the class. */
public class Delegation extends ClassLoader {
    final String name;

    Delegation(String name, ClassLoader parent) {
        super(parent);
        this.name = name;
    }

    @Override protected Class<?> loadClass(String wanted, boolean resolve) throws ClassNotFoundException {
        System.out.println(name + " is asked for " + wanted);
        return super.loadClass(wanted, resolve);
    }

    @Override protected Class<?> findClass(String wanted) throws ClassNotFoundException {
        System.out.println(name + " searches");
        throw new ClassNotFoundException(wanted);
    }

    public static void main(String[] args) throws Exception {
        ClassLoader child = new Delegation("child", new Delegation("parent", null));
        Class.forName("java.util.List", false, child);
        Class.forName("java.util.List", false, child); // The VM remembers the answer.
        try {
            Class.forName("Absent", false, child);
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
    }
}

/* Prints:
child is asked for java.util.List
parent is asked for java.util.List
child is asked for Absent
parent is asked for Absent
parent searches
child searches
java.lang.ClassNotFoundException: Absent
*/
