// flags: -ea:Classes$Member
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.*;

/** What Class says of every sort of class, and what forName makes of every sort of name. */
public class Classes {
    protected static class Member<T extends Comparable<T>> extends ArrayList<T> implements Cloneable {}
    private interface Face extends Runnable, Serializable {}
    @interface Mark {}
    enum Colour { RED { }, GREEN }
    class Größe {}
    static class Loud { static { System.out.println("Loud is initialised"); } }
    static class Broken { static { if (true) throw new IllegalStateException("no"); } }
    static class Plain implements Serializable { int x; }
    static class WithInitializer implements Serializable { static final Object O = new Object(); int x; }

    static final Object IN_INITIALIZER = new Object() {};

    Class<?> local;

    Classes(int unused) {
        class InConstructor {}
        local = InConstructor.class;
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Class<?>[] all = {
            Classes.class, Member.class, Face.class, Mark.class, Colour.class, Colour.RED.getClass(), Größe.class, Local.class,
            new Classes(0).local, IN_INITIALIZER.getClass(), Object.class, Serializable.class, Runnable.class, int.class, long.class,
            void.class, int[].class, Object[].class, Face[][].class, Runnable[][].class, Member[].class, Cloneable[].class,
        };
        for (Class<?> c : all) {
            System.out.println(c + " " + c.getSimpleName() + " " + c.getCanonicalName() + " " + Integer.toHexString(c.getModifiers()));
            System.out.println("  " + c.isInterface() + " " + c.isArray() + " " + c.isPrimitive() + " " + c.isEnum() + " " + c.isAnnotation()
                + " " + c.isMemberClass() + " " + c.isLocalClass() + " " + c.isAnonymousClass() + " " + c.desiredAssertionStatus());
            System.out.println("  " + c.getGenericSuperclass() + " " + Arrays.toString(c.getInterfaces()) + " " + c.getComponentType());
            System.out.println("  " + c.getDeclaringClass() + " " + c.getEnclosingClass() + " " + c.getEnclosingMethod() + " " + c.getEnclosingConstructor());
            System.out.println("  " + Arrays.toString(c.getDeclaredClasses()) + " " + c.getSigners() + " " + (c.getName() == c.getName().intern()));
            StringBuilder assignable = new StringBuilder("  ");
            for (Class<?> other : all) assignable.append(c.isAssignableFrom(other) ? 'y' : '.');
            for (Object o : new Object[] {null, 1, new int[0], new Face[0][], Colour.RED}) assignable.append(c.isInstance(o) ? 'Y' : '-');
            System.out.println(assignable);
        }
        String[] names = {
            "java.lang.String", "java/lang/String", "no.Such", "", ".", "a..b", "java.lang.", "int", "[I", "[V", "[", "[[Ljava.lang.String;",
            "[Ljava/lang/String;", "[Lno.Such;", "[Ljava.lang.String", "Ljava.lang.String;", "a;b", "Classes$Größe", "classes", null,
        };
        for (String name : names) {
            for (ClassLoader loader : new ClassLoader[] {null, Classes.class.getClassLoader()}) load(name, false, loader);
        }
        load("Classes$Loud", false, Classes.class.getClassLoader());
        load("[LClasses$Loud;", true, Classes.class.getClassLoader());
        load("Classes$Loud", true, Classes.class.getClassLoader());
        load("Classes$Broken", true, Classes.class.getClassLoader());
        load("Classes$Broken", true, Classes.class.getClassLoader());
        load("x.Y", true, new ClassLoader() {
            @Override public Class<?> loadClass(String name) { return String.class; }
        });
        System.out.println(ObjectStreamClass.lookup(Plain.class) + " " + ObjectStreamClass.lookup(WithInitializer.class));
    }

    static void load(String name, boolean initialize, ClassLoader loader) {
        try {
            System.out.println(name + " = " + Class.forName(name, initialize, loader));
        } catch (Throwable e) {
            System.out.println(name + ": " + e);
        }
    }
}
