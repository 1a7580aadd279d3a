package api;

public class Binder {
    public static Codec bind() {
        return new packed.PackedCodec();
    }
}
