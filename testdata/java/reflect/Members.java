// javac: -parameters
import java.io.IOException;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Fields, methods, constructors and their annotations. */
public class Members {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        int number() default -7;
        long big() default 1L << 40;
        float ratio() default 0.5f;
        double exact() default 0.1;
        char letter() default 'é';
        String text() default "a\0b\uD83D\uDE00";
        Class<?> type() default int[].class;
        ElementType[] kinds() default {ElementType.FIELD, ElementType.TYPE};
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Typed { int value(); }

    @Note(number = 1)
    static abstract class Subject<T> extends @Typed(1) Object implements Comparable<Subject<T>> {
        @Note(number = 2) public static final int FIRST = 1;
        private transient volatile long second;
        protected List<@Typed(2) T> third;
        public boolean[][] fourth;

        @Note(number = 3) public Subject(@Note(number = 4) final int size, T... rest) throws IOException {}
        private @Typed(3) Subject() {}

        @Note(number = 5) public abstract <E extends Exception> @Typed(4) T map(Map<String, ? extends T> from, @Note double by) throws E, IOException;
        static synchronized native void outside(long address);
        @Override public int compareTo(Subject<T> other) { return 0; }
    }

    static void describe(AnnotatedElement e) {
        Note note = e.getAnnotation(Note.class);
        System.out.println("  note " + (note == null ? null : note.number()));
    }

    static Object typed(AnnotatedType type) {
        Typed typed = type.getAnnotation(Typed.class);
        return typed == null ? null : typed.value();
    }

    public static void main(String[] args) throws Exception {
        Class<?> c = Subject.class;
        Note note = c.getAnnotation(Note.class);
        System.out.println(note.number() + " " + note.big() + " " + note.ratio() + " " + note.exact() + " " + (int) note.letter() + " "
            + Arrays.toString(note.text().chars().toArray()) + " " + note.type() + " " + Arrays.toString(note.kinds()) + " " + typed(c.getAnnotatedSuperclass()));
        for (Field f : c.getDeclaredFields()) {
            System.out.println(f.toGenericString() + " " + (f.getName() == f.getName().intern()));
            describe(f);
        }
        System.out.println(typed(((AnnotatedParameterizedType) c.getDeclaredField("third").getAnnotatedType()).getAnnotatedActualTypeArguments()[0]));
        List<Executable> executables = new ArrayList<>(Arrays.asList(c.getDeclaredMethods()));
        executables.addAll(Arrays.asList(c.getDeclaredConstructors()));
        executables.sort(Comparator.comparing(Executable::toString));
        for (Executable e : executables) {
            System.out.println(e.toGenericString() + " " + Integer.toHexString(e.getModifiers()) + " " + typed(e.getAnnotatedReturnType()));
            describe(e);
            for (Parameter p : e.getParameters()) {
                System.out.println("  " + p + " " + p.isNamePresent() + " " + p.getModifiers());
                describe(p);
            }
        }
        System.out.println(Arrays.toString(c.getFields()) + " " + c.getConstructors().length + " " + c.getMethods().length);
        for (Class<?> bare : new Class<?>[] {int.class, int[].class}) {
            System.out.println(bare.getDeclaredFields().length + " " + bare.getDeclaredMethods().length + " " + bare.getDeclaredConstructors().length
                + " " + bare.getAnnotations().length + " " + bare.getTypeParameters().length);
        }
        for (Class<?> extended : new Class<?>[] {Class.class, ClassLoader.class, Throwable.class}) {
            System.out.println(extended + " has " + extended.getDeclaredFields().length + " fields");
        }
    }
}
