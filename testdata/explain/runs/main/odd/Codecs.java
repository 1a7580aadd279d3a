package odd;

/** Providers that ServiceLoader refuses. */
public class Codecs {
    public static class Stranger {}

    public static class Holder {
        javax.tally.Counter counter;
    }

    public static class Picky extends plain.PlainCodec {
        public Picky(int level) {}
    }

    public static class Needy extends plain.PlainCodec {
        public Needy() {
            new javax.tally.Counter();
        }
    }
}
