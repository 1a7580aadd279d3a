/** An agent for a running VM. */
public class Greeter {
    public static void agentmain(String options) {
        System.setProperty("greeting", options + " from " + Thread.currentThread().getName());
    }
}
