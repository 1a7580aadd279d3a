package shop;

/** Final, so that only the inline mock maker can mock it. */
public final class Prices {
    public int of(String item) {
        return item.length();
    }
}
