package money;

public class Prices {
    public static int total(int net) {
        return net;
    }
}
