package hello;

/** Says who signed it. */
public class Hello {
    private Hello() {}

    /**
     * Prints a {@link String}.
     * @param args unused
     */
    public static void main(String[] args) {
        System.out.println(Hello.class.getModule().getName() + " signed: " + (Hello.class.getSigners() != null));
    }
}
