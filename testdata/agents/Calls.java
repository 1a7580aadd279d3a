import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.function.IntSupplier;

/** Every way of calling a hot method reaches its new code. */
public class Calls {
    static final Child child = new Child();
    static final MethodHandle fixed, read;

    static {
        try {
            fixed = MethodHandles.lookup().findStatic(Dial1.class, "fixed", MethodType.methodType(int.class));
            read = MethodHandles.lookup().findVirtual(Dial1.class, "read", MethodType.methodType(int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    interface Call { int make() throws Throwable; }

    static int afterTouching() {
        child.touches = 0;
        child.touch();
        return child.touches;
    }

    public static void main(String[] args) throws Throwable {
        Method reflected = Dial1.class.getDeclaredMethod("read");
        IntSupplier oldLambda = child.lambda();
        Call[] calls = {
            () -> Dial1.fixed(), Dial1::fixed, () -> child.read(), () -> ((Face1) child).read(), () -> child.inherited(),
            () -> child.getter(), () -> child.fromSuper(), Calls::afterTouching, () -> new Dial1().built, () -> child.large(3),
            () -> (int) fixed.invokeExact(), () -> (int) read.invokeExact((Dial1) child), () -> (int) reflected.invoke(child),
            () -> oldLambda.getAsInt(), () -> child.lambda().getAsInt(), () -> child.text().length(),
        };
        for (String version : new String[] {"1", "2", "1", "2"}) {
            Agent.first.redefineClasses(
                Agent.as(Dial1.class, "Dial" + version),
                Agent.as(Face1.class, "Face" + version));
            StringBuilder sums = new StringBuilder();
            for (Call call : calls) {
                int sum = 0;
                for (int i = 0; i < 30_000; i++) sum += call.make();
                sums.append(sum).append(' ');
            }
            System.out.println(sums);
        }
    }
}

interface Face1 { int read(); default int inherited() { return 1; } }
interface Face2 { default int inherited() { return 2; } int read(); }

class Child extends Dial1 {
    int fromSuper() { return super.getter(); }
}

class Dial1 implements Face1 {
    int one = 1, two = 2, touches, built = 1;

    static int fixed() { return 1; }
    public int read() { return 1; }
    final int getter() { return one; }
    final void touch() {}
    IntSupplier lambda() { return () -> 1; }
    String text() { return "a" + one; }
    int large(int n) { return n == 0 ? 1 : Integer.parseInt(String.valueOf(large(n - 1)).trim()); }
}

class Dial2 implements Face1 {
    int one = 1, two = 2, touches, built = 2;

    int large(int n) { return n == 0 ? 2 : Integer.parseInt(String.valueOf(large(n - 1)).trim()); }
    String text() { return "other" + two; }
    IntSupplier lambda() { return () -> 2; }
    final void touch() { touches++; }
    final int getter() { return two; }
    public int read() { return 2; }
    static int fixed() { return 2; }
}
