import java.net.*;
import java.util.*;

/** What Session debugs. */
public class Subject {
    static final Object LOCK = new Object();
    static final String NAME = "subject";
    static volatile boolean spinning = true, looping = true;
    static Box[] boxes = {new Box(1), new Box(2)};

    static class Box {
        int content;
        Box(int content) { this.content = content; }
        int bump(int by) { return content += by; }
    }

    public static class Passing {}

    static void mark() {}

    static double scale(double x) {
        double unused = x * 4;
        return x / 2;
    }

    static synchronized int guarded(int n) {
        synchronized (LOCK) {
            mark();
            return n;
        }
    }

    static void spin() {
        System.out.println("hot");
        long turns = 0;
        for (Box box = new Box(0); spinning; turns++) {
            int before = box.bump(0);
            scale(before);
            if (turns == 300_000) System.out.println("hotter");
        }
        System.out.println("turns were set: " + (turns < 0));
    }

    static void contend() throws Exception {
        Thread rival = new Thread("rival") {
            @Override public void run() { synchronized (LOCK) { LOCK.notify(); } }
        };
        synchronized (LOCK) {
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            LOCK.wait();
        }
        rival.join();
    }

    static void pass() throws Exception {
        URL here = Subject.class.getProtectionDomain().getCodeSource().getLocation();
        new URLClassLoader(new URL[] {here}, null).loadClass("Subject$Passing").getConstructor().newInstance();
    }

    static String version() { return "first"; }

    public static void main(String[] args) throws Exception {
        mark();
        boxes[0].bump(10);
        boxes[1].bump(20);
        scale(3);
        contend();
        System.out.println("guarded " + guarded(1) + ", locks held " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Subject.class));
        spin();
        try {
            mark();
            while (looping) Thread.yield();
        } catch (IllegalStateException e) {
            System.out.println("stopped by " + e);
            Thread.interrupted();
        }
        mark();
        String swapped = version();
        System.out.println(swapped);
        pass();
        while (looping) {
            System.gc();
            new Thread().start(); // JDK 8's java looks for unloaded classes only at its next event.
            Thread.sleep(10);
        }
    }
}
