import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Ciphers, fed in pieces, and with their output over their input. */
public class Ciphers extends Tally {
    static AlgorithmParameterSpec parameters(String name) throws Exception {
        if (name.contains("GCM")) return new GCMParameterSpec(128, bytes(random.nextBoolean() ? 12 : 1 + random.nextInt(40)));
        if (name.contains("Poly")) return new IvParameterSpec(bytes(12));
        if (name.equals("ChaCha20")) {
            return (AlgorithmParameterSpec) Class.forName("javax.crypto.spec.ChaCha20ParameterSpec").getConstructor(byte[].class, int.class)
                .newInstance(bytes(12), random.nextBoolean() ? random.nextInt() : -random.nextInt(5));
        }
        byte[] iv = bytes(name.startsWith("DES") ? 8 : 16);
        Arrays.fill(iv, random.nextInt(iv.length + 1), iv.length, (byte) -1); // A counter is about to carry.
        iv[iv.length - 1] -= random.nextInt(12);
        return name.contains("ECB") ? null : new IvParameterSpec(iv);
    }

    static byte[] run(String name, int mode, SecretKeySpec key, AlgorithmParameterSpec parameters, byte[] data) throws Exception {
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(mode, key, parameters);
        if (name.contains("GCM") || name.contains("Poly")) cipher.updateAAD(key.getEncoded(), 1, 13);
        int from = random.nextInt(20), to = random.nextInt(20), done = 0, made = 0;
        byte[] in = new byte[data.length + 80], out = new byte[in.length];
        System.arraycopy(data, 0, in, from, data.length);
        if (random.nextInt(3) == 0 && (name.startsWith("AES") || to <= from)) {
            out = in;
        } else {
            while (random.nextBoolean()) {
                int n = length(data.length - done);
                made += cipher.update(in, from + done, n, out, to + made);
                done += n;
            }
        }
        made += cipher.doFinal(in, from + done, data.length - done, out, to + made);
        return Arrays.copyOfRange(out, to, to + made);
    }

    static void roundTrip(String name, int length) {
        String algorithm = name.split("[/-]")[0];
        SecretKeySpec key = new SecretKeySpec(bytes(algorithm.equals("AES") ? 16 + 8 * random.nextInt(3) : algorithm.equals("DES") ? 8 : 32), algorithm);
        byte[] data = bytes(length);
        if (random.nextInt(8) == 0) Arrays.fill(data, (byte) -1);
        note(name, () -> {
            AlgorithmParameterSpec parameters = parameters(name);
            byte[] secret = run(name, Cipher.ENCRYPT_MODE, key, parameters, data);
            return all(secret, run(name, Cipher.DECRYPT_MODE, key, parameters, secret));
        });
    }

    public static void main(String[] args) {
        String[] names = {"AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/GCM/NoPadding",
            "DES/CBC/PKCS5Padding", "DES/CTR/NoPadding", "ChaCha20", "ChaCha20-Poly1305"};
        for (int i = 0; i < 300 * ROUNDS; i++) {
            for (String name : names) roundTrip(name, length(i % 20 == 0 ? 20000 : 1500));
        }
        roundTrip("AES/GCM/NoPadding", 5 << 20);
        print();
    }
}
