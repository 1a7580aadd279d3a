package money;

public class Prices {
    public static int total(int net, int taxPercent) {
        return net + net * taxPercent / 100;
    }
}
