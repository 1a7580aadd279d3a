import java.security.*;
import java.security.spec.*;
import java.util.Arrays;
import javax.crypto.KeyAgreement;

public class EllipticCurves {
    static boolean verifies(String algorithm, PublicKey key, String text, byte[] signature) throws Exception {
        Signature verifier = Signature.getInstance(algorithm);
        verifier.initVerify(key);
        verifier.update(text.getBytes());
        return verifier.verify(signature);
    }

    static byte[] secret(KeyPair own, KeyPair other) throws Exception {
        KeyAgreement agreement = KeyAgreement.getInstance("ECDH");
        agreement.init(own.getPrivate());
        agreement.doPhase(other.getPublic(), true);
        return agreement.generateSecret();
    }

    public static void main(String[] args) throws Exception {
        for (String curve : new String[] {"secp256r1", "secp384r1", "secp521r1", "secp256k1"}) {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            KeyPair alice, bob;
            try {
                generator.initialize(new ECGenParameterSpec(curve));
                alice = generator.generateKeyPair();
                bob = generator.generateKeyPair();
            } catch (InvalidAlgorithmParameterException | ProviderException e) {
                System.out.println(curve + " is not supported");
                continue;
            }
            for (String algorithm : new String[] {"SHA1withECDSA", "SHA512withECDSA"}) {
                Signature signer = Signature.getInstance(algorithm);
                signer.initSign(alice.getPrivate());
                signer.update("letter".getBytes());
                byte[] signature = signer.sign();
                System.out.println(curve + " " + algorithm + " " + verifies(algorithm, alice.getPublic(), "letter", signature)
                        + " " + verifies(algorithm, alice.getPublic(), "latter", signature) + " " + verifies(algorithm, bob.getPublic(), "letter", signature));
            }
            byte[] secret = secret(alice, bob);
            System.out.println(secret.length + " " + Arrays.equals(secret, secret(bob, alice)));
        }
    }
}
