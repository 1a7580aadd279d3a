// flags: -esa
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** Method handles on every sort of member, with the library's own checks of the VM turned on. */
public class Handles {
    interface Named {
        String name();
        default String title() { return "title"; }
        static String unit() { return "unit"; }
    }
    abstract static class Base implements Named {
        static long total = 1L << 40;
        final int fixed = 1;
        double ratio;
        String who() { return "base"; }
        abstract String missing();
        final String sealed() { return "sealed"; }
    }
    static class Derived extends Base {
        public String name() { return "name"; }
        @Override String who() { return "derived"; }
        @Override String missing() { return ""; }
        static Lookup own() { return lookup(); }
    }
    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
        static int value() { return 4; }
    }
    interface Step { Object run() throws Throwable; }

    static void show(Step step) {
        try {
            System.out.println(step.run());
        } catch (Throwable e) {
            System.out.println(e.getClass().getName() + " from " + (e.getCause() == null ? null : e.getCause().getClass().getName()));
        }
    }

    static void call(Step find, Object... args) {
        show(() -> {
            MethodHandle h = (MethodHandle) find.run();
            return h + " " + Derived.own().revealDirect(h) + " = " + h.invokeWithArguments(args);
        });
    }

    static long mix(byte b, long l, float f, Object o, double d) { return (long) (b + l + f + d) + o.hashCode(); }

    public static void main(String[] args) throws Throwable {
        Lookup l = lookup();
        MethodType text = methodType(String.class);
        Derived d = new Derived();
        call(() -> l.findVirtual(Base.class, "who", text), d);
        call(() -> l.findVirtual(Derived.class, "sealed", text), d);
        call(() -> l.findVirtual(Base.class, "name", text), d);
        call(() -> l.findVirtual(Derived.class, "title", text), d);
        call(() -> l.findVirtual(Named.class, "title", text), d);
        call(() -> l.findVirtual(List.class, "getClass", methodType(Class.class)), new ArrayList<>());
        call(() -> l.findVirtual(CharSequence.class, "hashCode", methodType(int.class)), "a");
        call(() -> l.findStatic(Named.class, "unit", text));
        call(() -> Derived.own().findSpecial(Base.class, "who", text, Derived.class), d);
        call(() -> l.findConstructor(StringBuilder.class, methodType(void.class, String.class)), "made");
        call(() -> l.findSetter(Derived.class, "ratio", double.class), d, 0.5);
        call(() -> l.findGetter(Derived.class, "ratio", double.class), d);
        call(() -> l.findStaticGetter(Derived.class, "total", long.class));
        call(() -> l.unreflect(Named.class.getMethod("name")), d);
        call(() -> l.unreflectGetter(Base.class.getDeclaredField("fixed")), d);
        call(() -> l.unreflectSetter(Base.class.getDeclaredField("total")), 2L);
        call(() -> l.unreflectConstructor(ArrayList.class.getConstructor()));
        show(() -> publicLookup().findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[1]).getClass());
        show(() -> l.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Handles"));

        show(() -> l.findVirtual(Base.class, "absent", text));
        show(() -> l.findStatic(Base.class, "who", text));
        show(() -> l.findVirtual(Named.class, "unit", text));
        show(() -> l.findConstructor(Derived.class, methodType(void.class, int.class)));
        show(() -> l.findGetter(Base.class, "ratio", int.class));
        show(() -> l.findGetter(Base.class, "total", long.class));
        show(() -> l.findSetter(Base.class, "fixed", int.class));
        show(() -> l.findVirtual(ArrayList.class, "rangeCheckForAdd", methodType(void.class, int.class)));
        show(() -> Derived.own().findSpecial(Base.class, "missing", text, Derived.class));
        show(() -> l.findConstructor(Base.class, methodType(void.class)).invoke());
        show(() -> l.findVirtual(Base.class, "sealed", text).invoke(null));
        show(() -> l.findVirtual(Named.class, "name", text).invoke("no Named"));
        show(() -> (int) l.findStatic(Named.class, "unit", text).invokeExact());
        try {
            MethodHandle.class.getMethod("invoke", Object[].class).invoke(identity(int.class), (Object) new Object[] {1});
        } catch (java.lang.reflect.InvocationTargetException e) {
            System.out.println(e.getCause());
        }

        MethodHandle lazy = l.findStatic(Lazy.class, "value", methodType(int.class));
        System.out.println("found");
        show(() -> (int) lazy.invokeExact());

        MethodHandle mix = l.findStatic(Handles.class, "mix", methodType(long.class, byte.class, long.class, float.class, Object.class, double.class));
        MethodHandle invoker = l.findVirtual(MethodHandle.class, "invokeExact", mix.type());
        MethodHandle chain = filterReturnValue(insertArguments(invoker, 0, mix, (byte) 1), l.findStatic(Long.class, "reverseBytes", methodType(long.class, long.class)));
        MethodHandle guarded = catchException(chain, NullPointerException.class, dropArguments(constant(long.class, -1L), 0, NullPointerException.class));
        long sum = 0;
        for (int i = 0; i < 1000; i++) sum += (long) guarded.invokeExact((long) i, 2f, i % 3 == 0 ? null : (Object) "x", 3.0);
        System.out.println(sum);

        for (CallSite site : Arrays.asList(new MutableCallSite(text), new VolatileCallSite(text))) {
            MethodHandle current = site.dynamicInvoker();
            show(() -> (String) current.invokeExact());
            site.setTarget(constant(String.class, "retargeted"));
            show(() -> (String) current.invokeExact());
        }
        show(() -> MethodHandleProxies.asInterfaceInstance(IntSupplier.class, lazy).getAsInt());
        show(() -> ((Supplier<?>) LambdaMetafactory.metafactory(l, "get", methodType(Supplier.class, Base.class), methodType(Object.class),
            l.findVirtual(Base.class, "who", text), text).getTarget().invoke(d)).get());
    }
}
