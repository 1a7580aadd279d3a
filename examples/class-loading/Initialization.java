/** Some uses of a class initialise it, and many do not. */
public class Initialization {
    static int note(String name) {
        System.out.println("  " + name + " is initialised");
        return 0;
    }

    interface Plain { int PLAIN = note("Plain"); }
    interface WithDefault { int WITH_DEFAULT = note("WithDefault"); default void act() {} }
    static class Parent { static int inherited = note("Parent"); }
    static class Child extends Parent implements Plain, WithDefault {
        static final int CONSTANT = 42;
        static { note("Child"); }
    }

    public static void main(String[] args) {
        System.out.println("a constant, a class literal and an array");
        Object[] harmless = {Child.CONSTANT, Child.class, new Child[1]};
        System.out.println("an inherited static field");
        Child.inherited++;
        System.out.println("an instance");
        new Child();
    }
}

/* Prints:
a constant, a class literal and an array
an inherited static field
  Parent is initialised
an instance
  WithDefault is initialised
  Child is initialised
*/
