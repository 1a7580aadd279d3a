import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;

/** Checksums, digests, Base64 and big numbers. */
public class Numbers extends Tally {
    static void checksums(byte[] data) {
        int n = index(data.length), from = index(data.length - n);
        for (String name : new String[] {"CRC32", "Adler32", "CRC32C"}) {
            note(name, () -> {
                Checksum sum = (Checksum) Class.forName("java.util.zip." + name).getConstructor().newInstance();
                sum.update(data, 0, data.length);
                sum.update(n);
                sum.update(data, from, n);
                ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
                ((Buffer) direct).position(from).limit(from + n);
                sum.getClass().getMethod("update", ByteBuffer.class).invoke(sum, direct);
                return sum.getValue();
            });
        }
    }

    static void digests(byte[] data) {
        int split = random.nextInt(data.length + 1);
        for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256"}) {
            note(name, () -> {
                MessageDigest digest = MessageDigest.getInstance(name);
                digest.update(data, split, data.length - split);
                digest.update(data, 0, split);
                return digest.digest();
            });
        }
    }

    static void base64(byte[] data) {
        Base64.Encoder[] encoders = {Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder()};
        Base64.Decoder[] decoders = {Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()};
        int kind = random.nextInt(3), from = random.nextInt(data.length + 1);
        byte[] text = encoders[kind].encode(data), room = bytes(data.length + random.nextInt(20));
        note("encode", () -> all(text, encoders[kind].encode(ByteBuffer.wrap(data, from, data.length - from))));
        note("decode", () -> all(decoders[kind].decode(text), decoders[kind].decode(text, room), room));
        note("decode another alphabet", () -> decoders[(kind + 1) % 3].decode(text));
        if (text.length > 0) text[random.nextInt(text.length)] = (byte) random.nextInt();
        note("decode what is damaged", () -> decoders[kind].decode(text));
    }

    static BigInteger number(int mostWords) {
        int bits = 32 * length(mostWords) + random.nextInt(2) * 7;
        return random.nextInt(4) == 0 ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE) : new BigInteger(bits, random);
    }

    static void big(int mostWords) {
        BigInteger a = number(mostWords), b = number(100);
        note("multiply", () -> a.multiply(b));
        note("square", () -> all(a.multiply(a), b.pow(3)));
        if (mostWords > 100) note("modPow", () -> a.modPow(number(3), b.setBit(0)));
        note("parse", () -> new BigInteger(b.toString()));
    }

    static void fused() throws Exception {
        double[] edges = {0, -0d, 1 / 0d, Double.MIN_VALUE, random.nextGaussian(), random.nextGaussian(), random.nextGaussian()};
        double a = edges[random.nextInt(7)], b = edges[random.nextInt(7)], c = random.nextBoolean() ? -a * b : edges[random.nextInt(7)];
        for (Method m : Math.class.getMethods()) {
            if (m.getName().equals("fma") && m.getReturnType() == double.class) note("fma", () -> m.invoke(null, a, b, c));
            if (m.getName().equals("fma") && m.getReturnType() == float.class) note("fma of floats", () -> m.invoke(null, (float) a, (float) b, (float) c));
        }
        note("pow", () -> all(Math.pow(a, 2), Math.pow(c, 2), Math.pow(a, 1)));
        note("StrictMath", () -> all(StrictMath.sin(a), StrictMath.cos(a), StrictMath.tan(a), StrictMath.asin(a), StrictMath.acos(a), StrictMath.atan(a),
            StrictMath.sinh(a), StrictMath.cosh(a), StrictMath.tanh(a), StrictMath.log(a), StrictMath.log10(a), StrictMath.log1p(a), StrictMath.expm1(a),
            StrictMath.atan2(a, b)));
    }

    public static void main(String[] args) throws Exception {
        long before = System.nanoTime();
        for (int i = 0; i < 1200 * ROUNDS; i++) {
            byte[] data = bytes(length(i % 10 == 0 ? 20000 : 400));
            if (i % 7 == 0) Arrays.fill(data, (byte) -1);
            checksums(data);
            digests(data);
            base64(data);
            big(i % 20 == 0 ? 5000 : 100);
            fused();
            long now = System.nanoTime();
            if (now < before) System.out.println("the clock went back");
            before = now;
        }
        print();
    }
}
