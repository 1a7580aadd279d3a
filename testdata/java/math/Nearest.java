import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.math.*;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** Math's results are nearly always the nearest doubles, however they are asked for. */
public class Nearest {
    static final MathContext DIGITS = new MathContext(30);

    static double trueExp(double x) {
        BigDecimal sum = BigDecimal.ONE, term = sum, factor = new BigDecimal(x, DIGITS);
        for (int n = 1; n < 30; n++) {
            term = term.multiply(factor).divide(BigDecimal.valueOf(n), DIGITS);
            sum = sum.add(term);
        }
        return Double.parseDouble(sum.toString());
    }

    static void sameByEveryRoute(String name, DoubleUnaryOperator direct, DoubleUnaryOperator reference) throws Throwable {
        Method method = Math.class.getMethod(name, double.class);
        MethodHandle handle = MethodHandles.lookup().unreflect(method);
        Random random = new Random(1);
        int different = 0;
        for (int i = 0; i < 2000; i++) {
            double x = random.nextDouble() * 3, y = direct.applyAsDouble(x);
            if (y != reference.applyAsDouble(x) || y != (double) handle.invokeExact(x)) different++;
        }
        System.out.println(name + " differs by route " + different);
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(Math.exp(1) + " " + Math.pow(10, -5) + " " + Math.log(Math.E) + " " + Math.pow(2, 0.5));
        for (int n = -22; n <= 22; n++) System.out.println(Math.pow(10, n) + " " + Math.log10(Math.pow(10, n)));
        for (int degrees = 0; degrees <= 360; degrees += 15) {
            double x = degrees * Math.PI / 180;
            System.out.println(degrees + ": " + Math.sin(x) + " " + Math.cos(x) + " " + Math.tan(x));
        }
        for (int n = 1; n <= 10; n++) System.out.println(Math.exp(n) + " " + Math.log(n) + " " + Math.tanh(n) + " " + Math.cbrt(n));
        double[] edges = {0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        for (double x : edges) {
            StringBuilder line = new StringBuilder(Math.exp(x) + " " + Math.log(x) + " " + Math.sin(x) + " " + Math.tanh(x));
            for (double y : edges) line.append(" ").append(Math.pow(x, y));
            System.out.println(line);
        }

        Random random = new Random(2);
        int misses = 0;
        for (int i = 0; i < 1000; i++) {
            double x = random.nextDouble() * 2 - 1;
            if (Math.exp(x) != trueExp(x)) misses++;
        }
        System.out.println("exp is the nearest double 99 times in 100: " + (misses < 10));

        sameByEveryRoute("exp", x -> Math.exp(x), Math::exp);
        sameByEveryRoute("log", x -> Math.log(x), Math::log);
        sameByEveryRoute("sin", x -> Math.sin(x), Math::sin);

        int changed = 0;
        for (int i = 0; i < 300_000; i++) {
            if (Math.exp(1 + i / 1_000_000) != Math.E || Math.pow(10, i / 1_000_000 - 5) != 1e-5) changed++;
        }
        System.out.println("changed in a hot loop " + changed);
    }
}
