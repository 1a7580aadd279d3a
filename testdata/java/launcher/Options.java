// flags: -Dplain=1 -Dbare -Dtwice=first -Dtwice=a=b -Djava.vm.specification.version=99 -ea -da:Options$Quiet
// args: -cp elsewhere --help @file é类
import java.util.Arrays;

public class Options {
    static class Quiet {}

    public static void main(String[] args) {
        System.out.println(Arrays.toString(args));
        for (String name : new String[] {"plain", "bare", "twice", "java.class.path", "sun.java.command", "java.home", "java.vm.specification.version"}) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        for (Class<?> c : new Class<?>[] {Options.class, Quiet.class, String.class}) {
            System.out.println(c.getName() + " asserts: " + c.desiredAssertionStatus());
        }
    }
}
