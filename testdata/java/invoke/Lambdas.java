import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Every sort of lambda and method reference, and what can be seen of its class. */
public class Lambdas {
    interface Marker {}
    interface Widening { double of(byte b, char c, int i, long l, float f); }
    interface Source<T> { T get(); }
    interface Text { String get(); }
    interface Bridged extends Source<String>, Text {}
    interface Accidental extends Serializable { void run(); }
    interface Noisy { Object SAID = say("Noisy is initialised"); void run(); default void more() {} }
    interface Quiet { Object SAID = say("Quiet is initialised"); void run(); }
    interface Greeter {
        static String shout(String s) { return s.toUpperCase(); }
        default Supplier<String> greeting() { return () -> "hello " + name(); }
        String name();
    }
    static class Lazy {
        static { say("Lazy is initialised"); }
        static void touch() {}
    }
    static class Base {
        String who() { return "base"; }
        static String inherited() { return "inherited"; }
    }
    static class Derived extends Base {
        @Override String who() { return "derived"; }
        Supplier<String> parent() { return super::who; }
    }
    static class Range extends ArrayList<Integer> {
        BiConsumer<Integer, Integer> remover() { return this::removeRange; }
    }

    private final String secret;
    private Lambdas(String secret) { this.secret = secret; }
    private String reveal() { return secret; }

    static Object say(Object o) { System.out.println(o); return o; }
    static double sum(long b, int c, float i, double l, double f) { return b + c + i + l + f; }
    static <T> T same(T t) { return t; }
    static Runnable constant() { return () -> {}; }
    static IntSupplier capturing(int n) { return () -> n; }

    static void attempt(Runnable r) {
        try {
            r.run();
        } catch (RuntimeException e) {
            StringBuilder frames = new StringBuilder();
            for (StackTraceElement f : e.getStackTrace()) frames.append(' ').append(f.getMethodName());
            say(e.getClass().getName() + frames + (e instanceof NullPointerException ? " " + e.getMessage() : ""));
        }
    }

    static void describe(Object lambda) {
        Class<?> c = lambda.getClass();
        String name = c.getName();
        List<String> members = new ArrayList<>();
        for (Method m : c.getDeclaredMethods()) members.add(m.getModifiers() + " " + m.toString().replace(name, ""));
        for (Field f : c.getDeclaredFields()) members.add(f.toString().replace(name, ""));
        for (Constructor<?> k : c.getDeclaredConstructors()) members.add(k.toString().replace(name, ""));
        Collections.sort(members);
        say(name.replaceAll("0x\\p{XDigit}{16}", "ADDRESS").replaceAll("\\d+", "N") + " " + c.getModifiers() + " " + c.isSynthetic()
            + " " + (c.getClassLoader() == Lambdas.class.getClassLoader())
            + " " + (c.getProtectionDomain() == Lambdas.class.getProtectionDomain()) + " " + Arrays.toString(c.getInterfaces()));
        members.forEach(System.out::println);
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        say("serial form " + bytes.size() + " " + Arrays.hashCode(bytes.toByteArray()));
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void kinds() {
        Function<String, Lambdas> make = Lambdas::new;
        Function<Lambdas, String> unbound = Lambdas::reveal;
        Supplier<String> bound = make.apply("bound")::reveal;
        say(unbound.apply(make.apply("unbound")) + " " + bound.get());
        say(((Function<Base, String>) Base::who).apply(new Derived()) + " " + new Derived().parent().get());
        say(((Supplier<String>) Derived::inherited).get() + " " + ((UnaryOperator<String>) Greeter::shout).apply("a"));
        say(((Greeter) () -> "you").greeting().get());
        say(((ToIntFunction<List<?>>) List::size).applyAsInt(Arrays.asList(1, 2)));
        say(((Function<CharSequence, Class<?>>) CharSequence::getClass).apply(""));
        say(((Function<int[], int[]>) int[]::clone).apply(((IntFunction<int[]>) int[]::new).apply(3)).length);
        say(((BiFunction<String, Object, String>) String::format).apply("<%s>", 1));
        say(((Function<Class<?>, ClassLoader>) Class::getClassLoader).apply(String.class));
        Range range = new Range();
        Collections.addAll(range, 1, 2, 3);
        range.remover().accept(0, 2);
        say(range);
        say((constant() == constant()) + " " + (capturing(1) == capturing(1)) + " " + (capturing(1).getClass() == capturing(2).getClass()));
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        say(((Widening) Lambdas::sum).of((byte) -1, '\uffff', 1 << 24 | 1, 1L << 40, 0.5f));
        say(((Function<Integer, Long>) Long::reverse).apply(1));
        say(((ToLongFunction<Short>) Lambdas::same).applyAsLong((short) 3) + " " + ((ToLongFunction<Character>) Character::valueOf).applyAsLong('x'));
        attempt(() -> ((ToLongFunction<Character>) Lambdas::same).applyAsLong('x'));
        say(((ToDoubleFunction<String>) Integer::valueOf).applyAsDouble("7"));
        say(((ToDoubleFunction<String>) String::length).applyAsDouble("four"));
        say(((Function<Character, String>) Integer::toHexString).apply('a'));
        say(((IntFunction<Object>) Lambdas::same).apply(5).getClass());
        say(((IntUnaryOperator) Lambdas::same).applyAsInt(6) + " " + ((Predicate<Boolean>) Lambdas::same).test(true));
        ((Consumer<String>) Long::parseLong).accept("1");
        attempt(() -> ((Function) (Function<String, Integer>) String::length).apply(1));
        attempt(() -> ((Function<String, Integer>) String::length).apply(null));
        attempt(() -> ((Function<Integer, String>) Integer::toHexString).apply(null));
        attempt(() -> ((IntSupplier) () -> 1 / "".length()).getAsInt());
    }

    public static void main(String[] args) throws Exception {
        kinds();
        conversions();
        Runnable touch = Lazy::touch;
        Noisy noisy = () -> {};
        Quiet quiet = () -> {};
        say("linked");
        touch.run();

        long wide = args.length + 3L;
        double real = wide / 2.0;
        boolean flag = wide > 0;
        String[] words = {"w"};
        Supplier<String> saved = (Supplier<String> & Serializable & Marker) () -> wide + " " + real + " " + flag + " " + words[0];
        Bridged bridged = () -> "bridged";
        Source<String> source = bridged;
        say(source.get() + " " + ((Text) bridged).get());
        for (Object lambda : Arrays.asList(constant(), capturing(1), saved, bridged, (Accidental) () -> {})) describe(lambda);
        say(copy(saved).get());
        say(copy((Function<String, Lambdas> & Serializable) Lambdas::new).apply("copied").reveal());
        say(copy((ToIntFunction<List<?>> & Serializable) List::size).applyAsInt(Arrays.asList(1)));
        say(copy(Comparator.comparing((Function<String, String> & Serializable) String::trim)).compare(" b", "a"));
    }
}
