// release: 21..
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Switches on patterns, both those that gojava links and those that it leaves to the library. */
public class Switches {
    sealed interface Shape permits Circle, Square, Size {}
    private record Circle(int radius) implements Shape {}
    private record Square(Object side) implements Shape {}
    enum Size implements Shape { SMALL, LARGE }

    static final List<String> guards = new ArrayList<>();

    static boolean guard(String name, boolean result) {
        guards.add(name);
        return result;
    }

    static String any(Object o) {
        return switch (o) {
            case null -> "null";
            case Circle c when guard("large", c.radius() > 5) -> "large circle";
            case Circle c when guard("round", c.radius() > 0) -> "circle";
            case Square(String s) -> "square of " + s;
            case Square(Integer n) when guard("even", n % 2 == 0) -> "even square";
            case Shape s -> "shape";
            case int[] numbers -> numbers.length + " ints";
            case CharSequence[] texts -> texts.length + " texts";
            case Comparable<?> c -> "comparable";
            default -> "other";
        };
    }

    static String text(String s) {
        return switch (s) {
            case "a", "π" -> "letter";
            case String t when guard("long", t.length() > 3) -> "long";
            case "ab" -> "pair";
            case String t -> "short";
        };
    }

    static String constant(Shape s) {
        return switch (s) {
            case Size.SMALL -> "small";
            case Size size -> "sized";
            case Circle c -> "circle";
            case Square q -> "square";
        };
    }

    static String number(Integer n) {
        return switch (n) {
            case 1 -> "one";
            case Integer m when m > 1 -> "more";
            default -> "less";
        };
    }

    public static void main(String[] args) {
        Object[] values = {null, new Circle(9), new Circle(1), new Circle(0), new Square("s"), new Square(2), new Square(3), new Square(null),
            Size.LARGE, new int[2], new String[3], new long[1], "text", new Object()};
        for (Object value : values) {
            System.out.println(any(value) + " " + guards);
            guards.clear();
        }
        for (String s : List.of("a", "π", "ab", "abc", "abcd")) {
            System.out.println(text(new String(s)) + " " + guards);
        }
        System.out.println(List.of(constant(Size.SMALL), constant(Size.LARGE), constant(new Circle(1)), number(0), number(1), number(2)));
        try {
            text(null);
        } catch (NullPointerException e) {
            System.out.println(Arrays.toString(e.getStackTrace()));
        }
        int length = 0;
        for (int n = 0; n < 200_000; n++) {
            length += any(values[n % values.length]).length();
            guards.clear();
        }
        System.out.println(length);
    }
}
