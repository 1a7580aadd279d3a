import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/** A class whose code is unsafe can be defined, and fails when it is linked. */
public class Verification extends ClassLoader {
    public static class Victim {
        public static int five() { return 5; }
    }

    public static void main(String[] args) throws Exception {
        byte[] file = Files.readAllBytes(Paths.get(Victim.class.getResource("Verification$Victim.class").toURI()));
        String iconst5 = "\u0008", ireturn = "\u00ac";
        file[new String(file, StandardCharsets.ISO_8859_1).indexOf(iconst5 + ireturn)] = 1; // aconst_null

        Class<?> victim = new Verification().defineClass(null, file, 0, file.length);
        System.out.println("defined " + victim.getName());
        try {
            victim.getMethod("five");
        } catch (VerifyError e) {
            System.out.println(e.getMessage().substring(0, e.getMessage().indexOf("\n  Current Frame")));
        }
    }
}

/* Prints:
defined Verification$Victim
Bad type on operand stack
Exception Details:
  Location:
    Verification$Victim.five()I @1: ireturn
  Reason:
    Type null (current frame, stack[0]) is not assignable to integer
*/
