// release: 11..
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32C;

/** Fused products, high products, mismatches and CRC-32C, which JDK 8 lacks. */
public class Later {
    public static void main(String[] args) {
        float[] edges = {0f, -0f, 1f, -1f, 0x1.000002p0f, 0x1.fffffcp-25f, 0x1.001p0f, 0x1p-60f, Float.MIN_VALUE, Float.MAX_VALUE, 1 / 0f, Float.NaN};
        for (float a : edges) {
            for (float b : edges) {
                for (float c : edges) {
                    System.out.println(Float.floatToIntBits(Math.fma(a, b, c)) + " " + Double.doubleToLongBits(Math.fma(a / 3d, b, c)));
                }
            }
        }
        Random random = new Random(3);
        byte[] data = new byte[100];
        CRC32C crc = new CRC32C();
        for (int n = 0; n < 100; n++) {
            random.nextBytes(data);
            crc.update(data, n / 2, n / 2);
            byte[] copy = data.clone();
            copy[n]++;
            int[] ints = random.ints(20, 0, 2).toArray();
            System.out.println(crc.getValue() + " " + Math.multiplyHigh(random.nextLong(), random.nextLong()) + " "
                + Arrays.mismatch(data, 10, 60, copy, 10, 70) + " " + Arrays.compare(ints, 1, 5, ints, 7, 11));
        }
    }
}
