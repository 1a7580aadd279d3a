package lib;

public class Prices {
    public static String currency = "EUR";

    public static int total(int net, int tax) {
        return net + tax;
    }

    public static int discount() {
        return 5;
    }
}
