/** An initialiser runs once. If it throws, the class can never be used. */
public class FailedInitialization {
    static class Settings { static int port = Integer.parseInt("eighty"); }

    public static void main(String[] args) {
        for (int attempt = 1; attempt <= 2; attempt++) {
            try {
                System.out.println(Settings.port);
            } catch (ExceptionInInitializerError e) {
                System.out.println(e + ", caused by " + e.getCause());
            } catch (NoClassDefFoundError e) {
                System.out.println(e);
            }
        }
    }
}

/* Prints:
java.lang.ExceptionInInitializerError, caused by java.lang.NumberFormatException: For input string: "eighty"
java.lang.NoClassDefFoundError: Could not initialize class FailedInitialization$Settings
*/
