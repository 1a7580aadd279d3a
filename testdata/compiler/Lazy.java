// Code that is already compiled is the first to use each class, in every way that there is.
public class Lazy {
    static int turn;

    static int note(String name) {
        System.out.println(name + " initialised at turn " + turn + " by " + new Throwable().getStackTrace()[2]);
        return 1;
    }

    static class Read { static int value = note("Read"); }
    static class Written { static int value = note("Written"); }
    static class Called { static int value = note("Called"); static int get() { return 2; } }
    static class Made { static int value = note("Made"); }
    static class Tested { static int value = note("Tested"); }
    static class Element { static int value = note("Element"); }
    static class Named { static int value = note("Named"); }
    static class Never { static int value = note("Never"); }
    static class Broken { static int value = 1 / (note("Broken") - 1); }

    static int inlined(int i) {
        return i == 900_000 ? Called.get() : 0;
    }

    static int hot(int i, Object object) {
        switch (i) {
            case 300_000: return Read.value;
            case 400_000: return Written.value = 5;
            case 500_000: return new Made() == object ? 1 : 0;
            case 600_000: return object instanceof Tested ? 1 : 0;
            case 700_000: return new Element[3].length;
            case 800_000: return Named.class == object ? 1 : 0;
            case 950_000: case 960_000: return Broken.value;
            case -1: return Never.value;
            default: return inlined(i);
        }
    }

    public static void main(String[] args) {
        int sum = 0;
        for (turn = 0; turn < 1_000_000; turn++) {
            try {
                sum += hot(turn, args);
            } catch (LinkageError e) {
                System.out.println(e + " at turn " + turn);
            }
        }
        System.out.println(sum);
    }
}
