/** While a thread initialises a class it may use the class half-made, and other threads wait. */
public class InitializationLock {
    static final Thread other = new Thread(() -> System.out.println("another thread sees " + Settings.size));

    static class Settings {
        static int size;

        static {
            other.start();
            System.out.println("the initialising thread sees " + size);
            size = 10;
        }
    }

    public static void main(String[] args) {
        new Settings();
    }
}

/* Prints:
the initialising thread sees 0
another thread sees 10
*/
