package packed;

public class PackedCodec implements api.Codec {
    @Override
    public String format() {
        return "packed";
    }
}
