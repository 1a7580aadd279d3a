public class Sum {
    static int of(String... numbers) { return java.util.Arrays.stream(numbers).mapToInt(Integer::parseInt).sum(); }

    public static void main(String[] args) { System.out.println(of(args)); }
}
