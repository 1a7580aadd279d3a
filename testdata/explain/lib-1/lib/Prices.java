package lib;

public class Prices {
    public static int total(int net) {
        return net;
    }

    private static int discount() {
        return 5;
    }
}
