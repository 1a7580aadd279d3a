import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Frames and reflection objects from before a redefinition keep their own constants and lines. */
public class OldCode {
    static void redefine(int times) throws Exception {
        for (int i = 0; i < times; i++) {
            Agent.become(Page1.class, i % 2 == 0 ? "Page1" : "Page2");
            if (i % 10 == 0) System.gc();
        }
    }

    static void describe(Method method, Field field) {
        System.out.println(show(method.getAnnotation(Note.class)) + ", " + show((Note) method.getParameterAnnotations()[0][0]) + ", "
            + show(field.getAnnotation(Note.class)));
    }

    static String show(Note note) { return note.text() + " " + Arrays.toString(note.numbers()) + " " + note.policy() + " " + note.type().getName(); }

    public static void main(String[] args) throws Exception {
        Method oldMethod = Page1.class.getDeclaredMethod("noted", int.class);
        Field oldField = Page1.class.getDeclaredField("field");
        System.out.println(Page1.running(2));
        describe(oldMethod, oldField);
        Method newMethod = Page1.class.getDeclaredMethod("noted", int.class);
        System.out.println(newMethod.getAnnotatedReturnType().getAnnotation(Use.class).value());
        Field newField = Page1.class.getDeclaredField("field");
        Agent.become(Page1.class, "Page1");
        describe(newMethod, newField);
        redefine(3);
        System.out.println(Page1.running(40));

        AtomicBoolean done = new AtomicBoolean(), wrong = new AtomicBoolean();
        Thread[] callers = new Thread[2];
        for (int i = 0; i < callers.length; i++) {
            callers[i] = new Thread(() -> {
                while (!done.get()) {
                    String text = Page1.mixed();
                    if (!text.equals("one 1 one") && !text.equals("two 2.0 two")) wrong.set(true);
                }
            });
            callers[i].setUncaughtExceptionHandler((thread, e) -> wrong.set(true));
            callers[i].start();
        }
        redefine(60);
        done.set(true);
        for (Thread caller : callers) caller.join();
        System.out.println("a call mixed two versions: " + wrong);
    }
}

@Retention(RetentionPolicy.RUNTIME)
@interface Note {
    String text();
    long[] numbers() default {};
    RetentionPolicy policy() default RetentionPolicy.SOURCE;
    Class<?> type() default Object.class;
}

@Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { String value(); }

class Page1 {
    @Note(text = "old field") static int field;

    @Note(text = "old", numbers = {1, 2})
    static @Use("old use") String noted(@Note(text = "old parameter") int n) { return null; }

    static String running(int redefinitions) throws Exception {
        OldCode.redefine(redefinitions);
        Supplier<String> unlinked = "old constant"::trim;
        try {
            throw new java.util.EmptyStackException();
        } catch (java.util.EmptyStackException e) {
            return unlinked.get() + " " + new java.util.BitSet() + " " + mixed();
        }
    }

    static String mixed() { return "one " + Integer.valueOf(1) + " one".substring(0); }
}

class Page2 {
    @Note(text = "new field", type = Thread.class) static int field;

    static String mixed() { return "two " + Double.valueOf(2) + " two".substring(0); }

    static String running(int redefinitions) { return "new"; }

    @Note(text = "new", numbers = {3_000_000_000L}, policy = RetentionPolicy.CLASS)
    static @Use("new use") String noted(@Note(text = "new parameter") int n) { return null; }
}
