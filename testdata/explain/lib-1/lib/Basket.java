package lib;

public interface Basket {}
