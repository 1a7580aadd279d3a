package core;

/** On the boot class path, beside the JDK's own classes. */
public class Greeting {
    public String text() {
        return "Hello";
    }
}
