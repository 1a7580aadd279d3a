import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;

/** Which uses of a class, by reflection, method handles and the library, initialise it (JVMS §5.5). */
public class Triggers {
    public static Object note(String name) {
        System.out.print(" " + name);
        return name;
    }

    public interface Plain { Object PLAIN = note("Plain"); int CONSTANT = 1; static void helper() {} }
    public interface Defaulted extends Plain { Object DEFAULTED = note("Defaulted"); default void act() {} }
    public interface Task extends Defaulted { Object TASK = note("Task"); void run(); }
    public static class Base { static { note("Base"); } public static int inherited; public static void inheritedCall() {} }
    public enum Mode { ON; static { note("Mode"); } }
    @Retention(RetentionPolicy.RUNTIME) public @interface Tag { Object TAG = note("Tag"); Mode mode(); Class<?> type(); }

    @Tag(mode = Mode.ON, type = Base.class)
    public static class Sub extends Base implements Task, Serializable {
        static { note("Sub"); }
        public static final int FIXED = 3;
        public static int own;
        public volatile int count;
        public static void call() {}
        public void run() {}
    }

    interface Use { void make() throws Throwable; }

    /** Is loaded afresh for each use, with all the classes above. */
    public static class Uses implements Supplier<Map<String, Runnable>> {
        final Map<String, Runnable> uses = new LinkedHashMap<>();

        void add(String name, Use use) {
            uses.put(name, () -> {
                try {
                    use.make();
                } catch (Throwable t) {
                    note(t.getClass().getName());
                }
            });
        }

        static sun.misc.Unsafe unsafe() throws Exception {
            Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (sun.misc.Unsafe) field.get(null);
        }

        public Map<String, Runnable> get() {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodType action = MethodType.methodType(void.class);
            add("members", () -> { Sub.class.getMethods(); Sub.class.getFields(); Sub.class.getConstructors(); });
            add("array by name", () -> Class.forName("[LTriggers$Sub;"));
            add("array by reflection", () -> Array.newInstance(Sub.class, 1, 1));
            add("constant by reflection", () -> Sub.class.getField("FIXED").get(null));
            add("inherited field by reflection", () -> Sub.class.getField("inherited").get(null));
            add("interface's field by reflection", () -> Sub.class.getField("TASK").get(null));
            add("instance field of null", () -> Sub.class.getField("count").get(null));
            add("inherited method by reflection", () -> Sub.class.getMethod("inheritedCall").invoke(null));
            add("wrong arguments", () -> Sub.class.getMethod("call").invoke(null, 1));
            add("instance method of null", () -> Sub.class.getMethod("run").invoke(null));
            add("constructor with wrong arguments", () -> Sub.class.getConstructor().newInstance(1));
            add("interface's static method", () -> Plain.helper());
            add("interface by name", () -> Class.forName("Triggers$Task"));
            add("finding handles", () -> { lookup.findStatic(Sub.class, "call", action); lookup.findConstructor(Sub.class, action); });
            add("finding a getter", () -> lookup.findStaticGetter(Sub.class, "own", int.class));
            add("static handle", () -> lookup.findStatic(Sub.class, "call", action).invoke());
            add("inherited static handle", () -> lookup.findStatic(Sub.class, "inheritedCall", action).invoke());
            add("inherited getter", () -> lookup.findStaticGetter(Sub.class, "inherited", int.class).invoke());
            add("setter", () -> lookup.findStaticSetter(Sub.class, "own", int.class).invoke(1));
            add("constructor handle", () -> lookup.findConstructor(Sub.class, action).invoke());
            add("lambda", () -> { Task task = () -> {}; });
            add("capturing lambda", () -> { Task task = () -> action.toString(); });
            add("method references", () -> { Runnable a = Sub::call; Supplier<Sub> b = Sub::new; });
            add("proxy", () -> Proxy.newProxyInstance(Task.class.getClassLoader(), new Class<?>[] {Task.class}, (p, m, a) -> null));
            add("annotation", () -> Sub.class.getAnnotation(Tag.class));
            add("enum constants", () -> Mode.class.getEnumConstants());
            add("enum set", () -> EnumSet.noneOf(Mode.class));
            add("serial form", () -> ObjectStreamClass.lookup(Sub.class).getSerialVersionUID());
            add("field updater", () -> AtomicIntegerFieldUpdater.newUpdater(Sub.class, "count"));
            add("allocateInstance", () -> unsafe().allocateInstance(Sub.class));
            add("field offset", () -> unsafe().staticFieldOffset(Sub.class.getField("own")));
            add("assertion status", () -> Sub.class.desiredAssertionStatus());
            add("locking", () -> { synchronized (Sub.class) { Sub.class.notify(); } });
            add("casts", () -> { Object o = "text"; if (!(o instanceof Sub)) ((Sub) o).run(); });
            return uses;
        }
    }

    @SuppressWarnings("unchecked")
    static Map<String, Runnable> freshUses() throws Exception {
        java.net.URL[] path = {Triggers.class.getProtectionDomain().getCodeSource().getLocation()};
        return ((Supplier<Map<String, Runnable>>) new java.net.URLClassLoader(path, null).loadClass("Triggers$Uses").getConstructor().newInstance()).get();
    }

    public static void main(String[] args) throws Exception {
        for (String name : freshUses().keySet()) {
            System.out.print(name + ":");
            freshUses().get(name).run();
            System.out.println();
        }
    }
}
