package api;

public interface Codec {
    String format();
}
