// release: 17..
import java.lang.annotation.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;

/** Records, sealed classes, nests and hidden classes. */
public class Modern {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.RECORD_COMPONENT, ElementType.TYPE_USE}) @interface Mark {}
    sealed interface Shape permits Point, Empty {}
    record Point(@Mark int x, List<String> labels) implements Shape {}
    record Empty() implements Shape {}

    public static void main(String[] args) throws Exception {
        for (Class<?> c : List.of(Modern.class, Shape.class, Point.class, Empty.class, Record.class, int.class, Point[].class)) {
            System.out.println(c + " " + c.isRecord() + " " + c.isSealed() + " " + c.isHidden() + " " + Arrays.toString(c.getPermittedSubclasses()));
            System.out.println("  " + c.getNestHost() + " " + Arrays.toString(c.getNestMembers()) + " " + c.isNestmateOf(Shape.class));
            System.out.println("  " + Arrays.toString(c.getRecordComponents()));
        }
        for (RecordComponent part : Point.class.getRecordComponents()) {
            System.out.println(part.getGenericType() + " " + part.getAccessor().invoke(new Point(3, List.of("a"))) + " " + part.getDeclaringRecord()
                + " " + Arrays.toString(part.getAnnotations()) + " " + Arrays.toString(part.getAnnotatedType().getAnnotations()));
        }
        System.out.println(Point.class.getRecordComponents()[1].getGenericSignature() == "Ljava/util/List<Ljava/lang/String;>;");
        overwrite(new Point(1, null), "x");
        overwrite(new Cell(), "x");
        byte[] bytes = Modern.class.getResourceAsStream("Cell.class").readAllBytes();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        System.out.println(hidden.isHidden() + " " + hidden.getNestHost() + " " + hidden.getCanonicalName() + " "
            + hidden.arrayType().getName().replaceAll("0x\\p{XDigit}+", "0x"));
        overwrite(hidden.getDeclaredConstructor().newInstance(), "x");
    }

    static void overwrite(Object target, String name) throws Exception {
        Field field = target.getClass().getDeclaredField(name);
        field.setAccessible(true);
        try {
            field.setInt(target, 9);
            System.out.println("overwritten with " + field.get(target));
        } catch (IllegalAccessException e) {
            System.out.println("final for good");
        }
    }
}

class Cell {
    final int x = Integer.parseInt("1");
}
