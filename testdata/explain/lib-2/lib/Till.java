package lib;

public interface Till {
    default void open() {}
}
