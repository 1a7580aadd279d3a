import java.util.concurrent.CountDownLatch;

// Hot code has met one implementation of a method when a second is loaded, with frames of it on the stack.
public class LateSubclasses {
    static final int TURNS = 300_000;

    static <T> T make(String name, Class<T> type) {
        try {
            return type.cast(Class.forName("LateSubclasses$" + name).getDeclaredConstructor().newInstance());
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    // The class is loaded by a callee, whose result the caller goes on with.
    static class A { long value() { return 1; } }
    static class LateA extends A { long value() { return 1000; } }

    static A nextA(A a, int i) {
        return i == TURNS - 100 ? make("LateA", A.class) : a;
    }

    static double inCallee() {
        A a = new A();
        double sum = 0.5;
        for (int i = 0; i < TURNS; i++) {
            a = nextA(a, i);
            sum += a.value();
        }
        return sum;
    }

    // Many frames of the method are waiting, and some are left by an exception.
    static abstract class B { abstract int value(); }
    static class FirstB extends B { int value() { return 1; } }
    static class LateB extends B { int value() { return 7; } }

    static B b = new FirstB();

    static int descend(int depth, boolean last) {
        if (depth == 0) {
            if (last) {
                b = make("LateB", B.class);
                throw new IllegalStateException();
            }
            return 0;
        }
        int before = b.value(), below;
        try {
            below = descend(depth - 1, last);
        } catch (IllegalStateException e) {
            if (depth < 10) {
                throw e;
            }
            below = new Throwable().getStackTrace().length;
            System.gc();
        }
        return before + below + 100 * b.value();
    }

    static int inRecursion() {
        for (int i = 0; i < TURNS / 20; i++) {
            descend(20, false);
        }
        return descend(20, true);
    }

    // Another thread loads the class, while this one spins in a loop without calls.
    static class C { boolean isLast() { return false; } }
    static class LateC extends C { boolean isLast() { return true; } }

    static volatile C c = new C();

    static boolean inOtherThread() throws InterruptedException {
        CountDownLatch hot = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            for (long i = 0; !c.isLast(); i++) {
                if (i == 10 * TURNS) {
                    hot.countDown();
                }
            }
        });
        spinner.start();
        hot.await();
        c = make("LateC", C.class);
        spinner.join();
        return c.isLast();
    }

    // Several classes share the implementation, and so does the first that comes late.
    static abstract class D { int value() { return 1; } }
    static class D1 extends D {}
    static class D2 extends D {}
    static class D3 extends D {}
    static class SameD extends D2 {}
    static abstract class BetweenD extends D3 { int value() { return 50; } }
    static class LateD extends BetweenD {}

    static int shared() {
        D[] all = {new D1(), new D2(), new D3(), new D1()};
        int sum = 0;
        for (int i = 0; i < 3 * TURNS; i++) {
            if (i % TURNS == 0 && i > 0) {
                all[0] = make(i == TURNS ? "SameD" : "LateD", D.class);
            }
            sum += all[i & 3].value();
        }
        return sum;
    }

    // The class is loaded by an instruction of the hot method itself, which holds a lock.
    static class E { int value() { return 1; } }
    static class LateE extends E { int value() { return 9; } }
    static class Holder { static final E LATE = make("LateE", E.class); }

    static int byInstruction() {
        E e = new E();
        int sum = 0;
        for (int i = 0; i < TURNS; i++) {
            synchronized (LateSubclasses.class) {
                if (i >= TURNS - 100) {
                    e = Holder.LATE;
                }
                sum += e.value() + (e.getClass() == E.class ? 0 : 1000);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(inCallee());
        System.out.println(inRecursion());
        System.out.println(inOtherThread());
        System.out.println(shared());
        System.out.println(byInstruction());
    }
}
