package lib;

public interface Till {
    void open();
}
