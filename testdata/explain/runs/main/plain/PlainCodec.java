package plain;

public class PlainCodec implements api.Codec {
    @Override
    public String format() {
        return "plain";
    }
}
