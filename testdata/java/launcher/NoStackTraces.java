// flags: -XX:-StackTraceInThrowable
public class NoStackTraces {
    public static void main(String[] args) {
        new Exception("made").printStackTrace(System.out);
        try {
            System.out.println(1 / args.length);
        } catch (ArithmeticException e) {
            e.printStackTrace(System.out);
        }
    }
}
