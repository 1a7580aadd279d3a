package shop;

public class Till {
    public static int total(Prices prices, String... items) {
        if (items.length == 0) {
            throw new IllegalArgumentException("no items");
        }
        int total = 0;
        for (String item : items) {
            total += prices.of(item);
        }
        return total > 100 ? total - 10 : total;
    }
}
