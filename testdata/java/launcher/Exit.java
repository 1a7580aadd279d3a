// status: 3
public class Exit {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override public void run() { System.out.println("the hook runs"); }
        });
        System.out.println("main runs");
        System.exit(3);
    }
}
