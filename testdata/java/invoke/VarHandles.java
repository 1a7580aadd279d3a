// release: 11..
import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.*;

/** VarHandles on fields, elements and views, called directly and through method handles. */
public class VarHandles {
    static long total;
    final int fixed = 1;
    short small;
    double real;
    String text;

    interface Step { Object run() throws Throwable; }

    static void show(Step step) {
        try {
            System.out.println(step.run());
        } catch (Throwable e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Throwable {
        try {
            VarHandle.class.getMethod("get", Object[].class).invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) new Object[0]);
        } catch (java.lang.reflect.InvocationTargetException e) {
            System.out.println(e.getCause());
        }
        MethodHandles.Lookup l = MethodHandles.lookup();
        VarHandles v = new VarHandles();
        VarHandle total = l.findStaticVarHandle(VarHandles.class, "total", long.class), small = l.findVarHandle(VarHandles.class, "small", short.class);
        VarHandle real = l.unreflectVarHandle(VarHandles.class.getDeclaredField("real")), text = l.findVarHandle(VarHandles.class, "text", String.class);
        VarHandle names = MethodHandles.arrayElementVarHandle(Object[].class), view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        show(() -> (long) total.getAndAdd(1L << 40) + " " + total.getAndBitwiseOr(1) + " " + total.getVolatile());
        show(() -> small.compareAndSet(v, (short) 0, (short) -2) + " " + (int) small.getAcquire(v));
        show(() -> real.getAndAdd(v, 1.5f) + " " + v.real);
        show(() -> text.compareAndExchange(v, null, "a") + " " + (String) text.getAndSet(v, "b") + " " + v.text);
        show(() -> text.toMethodHandle(VarHandle.AccessMode.GET).invoke(v));
        show(() -> MethodHandles.varHandleInvoker(VarHandle.AccessMode.GET, MethodType.methodType(Object.class, Object.class)).invoke(text, v));
        show(() -> { byte[] b = new byte[6]; view.set(b, 1, 0x01020304); return Arrays.toString(b); });
        show(() -> text.get(null));
        show(() -> text.get("no VarHandles"));
        show(() -> text.get(v, 1));
        show(() -> text.getAndAdd(v, "c"));
        show(() -> names.get(new String[1], 1));
        show(() -> names.getAndSet(new String[1], 0, 1));
        show(() -> l.findVarHandle(VarHandles.class, "fixed", int.class).getAndSet(v, 2));
    }
}
