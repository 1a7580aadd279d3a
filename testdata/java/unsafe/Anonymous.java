// release: ..11
// javac: -XDignore.symbol.file
import java.io.DataInputStream;
import java.lang.reflect.Field;
import java.util.function.Supplier;
import sun.misc.Unsafe;

/** A VM-anonymous class has no name in its loader, and its constants can be patched. */
public class Anonymous {
    public static void main(String[] args) throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        Unsafe u = (Unsafe) theUnsafe.get(null);
        DataInputStream in = new DataInputStream(Anonymous.class.getResourceAsStream("Template.class"));
        byte[] bytes = new byte[in.available()];
        in.readFully(bytes);

        Object[] patches = new Object[3];
        patches[2] = 42; // These compilers put the string after the reference to Object's constructor.
        for (Object[] applied : new Object[][] {null, patches}) {
            Class<?> c = u.defineAnonymousClass(Anonymous.class, bytes, applied);
            System.out.println(c.getName().replaceAll("/.*", "/") + " " + (c.getClassLoader() == Anonymous.class.getClassLoader())
                + " " + (c == Template.class) + " " + ((Supplier<?>) u.allocateInstance(c)).get());
        }
    }
}

class Template implements Supplier<Object> {
    @Override public Object get() { return "placeholder"; }
}
