package lib;

public interface Face {}
