/** Has methods that the first tier must count for the second, and one that never stops trapping. */
public class Tiers {
    interface Shape { int area(); }

    static final class Square implements Shape { public int area() { return 4; } }
    static final class Line implements Shape { public int area() { return 0; } }
    static final class Dot implements Shape { public int area() { return 1; } }

    static final class Early {
        static int count;

        static {
            for (int i = 0; i < 3000; i++) {
                unsettled(); // Its access stays symbolic, as the class is still being initialised.
            }
        }

        static void unsettled() { count++; }
    }

    // Three classes are more than the interpreter notes, so only counts tell that nearly all are squares.
    static int receivers(Shape shape) { return shape.area(); }

    static int branches(int i) { return i < 0 ? i * 7 : i; }

    static int cases(int i) {
        switch (i & 3) {
            case 0: return 5;
            case 1: return 9;
            case 2: return i;
            default: return -i;
        }
    }

    static long loop() {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) {
            sum += i ^ sum >> 3;
        }
        return sum;
    }

    public static void main(String[] args) {
        Shape square = new Square();
        Shape[] rare = {new Line(), new Dot()};
        long sum = 0;
        for (int i = 0; i < 6000; i++) {
            sum += receivers(i % 50 < 2 ? rare[i % 50] : square) + branches(i) + cases(2 * i);
        }
        System.out.println(sum + loop() + Early.count);
    }
}
