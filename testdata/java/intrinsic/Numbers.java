import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Random;

/** Bit counts, rounding, big integers and digests. */
public class Numbers {
    public static void main(String[] args) throws Exception {
        for (long x : new long[] {5, 0, 1, -1, 1L << 31, 1L << 32, 0x00f0_0000_0100L, Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE}) {
            int i = (int) x;
            System.out.println(Long.numberOfLeadingZeros(x) + " " + Long.numberOfTrailingZeros(x) + " " + Long.bitCount(x) + " "
                + Integer.numberOfLeadingZeros(i) + " " + Integer.numberOfTrailingZeros(i) + " " + Integer.bitCount(i) + " "
                + Math.abs(i) + " " + Math.abs(x) + " " + Math.min(x, 3L) + " " + Math.max(x, 3L));
        }
        for (double x : new double[] {7.7, 0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0x1p52 - 0.5, 1e300, Double.MIN_VALUE, 1 / 0.0, Double.NaN}) {
            System.out.println(Math.floor(x) + " " + Math.ceil(x) + " " + Math.rint(x) + " " + Math.abs(x));
        }

        Random random = new Random(2);
        for (int n = 0; n < 200; n++) {
            BigInteger x = new BigInteger(random.nextInt(700), random), y = new BigInteger(random.nextInt(n % 3 == 0 ? 3 : 300), random);
            BigInteger modulus = new BigInteger(random.nextInt(500), random).add(BigInteger.ONE);
            System.out.println(x.multiply(y).hashCode() + " " + x.pow(3).hashCode() + " " + x.modPow(y, modulus).hashCode() + " "
                + x.negate().modPow(y, modulus).hashCode() + " " + modulus.modPow(y, modulus.multiply(modulus)).signum());
        }

        byte[] data = new byte[1000];
        random.nextBytes(data);
        for (String algorithm : new String[] {"MD2", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (int length : new int[] {0, 1, 55, 56, 63, 64, 65, 127, 128, 129, 900}) {
                digest.update(data, 3, length);
                MessageDigest copy = (MessageDigest) digest.clone();
                copy.update(data);
                System.out.println(algorithm + " " + new BigInteger(digest.digest()).hashCode() + " " + new BigInteger(copy.digest()).hashCode());
            }
        }
    }
}
