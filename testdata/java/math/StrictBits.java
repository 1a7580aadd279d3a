import java.util.function.DoubleBinaryOperator;

/** StrictMath to the last bit, over the same arguments as the Go test of the math natives. */
public class StrictBits {
    static final double[] EDGES = {0, Double.MIN_VALUE, Double.MIN_NORMAL, 0x1p-54, 0x1p-28, 0.3, 0.5, 1, 1.5, 2, 3, 22,
        Math.PI / 4, Math.PI / 2, Math.PI, 709.782712893384, 710.4758600739439, 745.1332191019411, 1023, 1024, 1074, 1075,
        0x1p31, 0x1p53, 0x1.6ac5b262ca1ffp849, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};
    static long state;

    static long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 29;
    }

    static double argument() {
        long kind = next() >>> 61, bits = next();
        double edge = EDGES[(int) ((next() >>> 33) % EDGES.length)], sign = bits < 0 ? -1 : 1;
        switch ((int) kind) {
            case 0: return Double.longBitsToDouble(bits);
            case 1: return sign * edge;
            case 2: return sign * Double.longBitsToDouble(Double.doubleToLongBits(edge) + (bits >> (next() >>> 59) + 24));
            case 3: return (bits >> (next() >>> 59) + 32) * (Math.PI / 2);
            case 4: return bits >> 57;
            case 5: return (bits >> 11) * 0x1p-52;
            default: return (bits >> 11) * 0x1p-64 * (1L << (next() >>> 59));
        }
    }

    static void digest(String name, int rounds, DoubleBinaryOperator f) {
        long sum = state = 0;
        for (int i = 0; i < rounds; i++) {
            sum = sum * 31 + Double.doubleToLongBits(f.applyAsDouble(argument(), argument()));
            sum ^= sum >>> 32;
        }
        System.out.println(name + " " + Long.toHexString(sum));
    }

    public static void main(String[] args) {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 2000;
        digest("sin", n, (x, y) -> StrictMath.sin(x));
        digest("cos", n, (x, y) -> StrictMath.cos(x));
        digest("tan", n, (x, y) -> StrictMath.tan(x));
        digest("asin", n, (x, y) -> StrictMath.asin(x));
        digest("acos", n, (x, y) -> StrictMath.acos(x));
        digest("atan", n, (x, y) -> StrictMath.atan(x));
        digest("sinh", n, (x, y) -> StrictMath.sinh(x));
        digest("cosh", n, (x, y) -> StrictMath.cosh(x));
        digest("tanh", n, (x, y) -> StrictMath.tanh(x));
        digest("exp", n, (x, y) -> StrictMath.exp(x));
        digest("expm1", n, (x, y) -> StrictMath.expm1(x));
        digest("log", n, (x, y) -> StrictMath.log(x));
        digest("log10", n, (x, y) -> StrictMath.log10(x));
        digest("log1p", n, (x, y) -> StrictMath.log1p(x));
        digest("cbrt", n, (x, y) -> StrictMath.cbrt(x));
        digest("sqrt", n, (x, y) -> StrictMath.sqrt(x));
        digest("atan2", n, StrictMath::atan2);
        digest("pow", n, StrictMath::pow);
        digest("hypot", n, StrictMath::hypot);
        digest("IEEEremainder", n, StrictMath::IEEEremainder);
    }
}
