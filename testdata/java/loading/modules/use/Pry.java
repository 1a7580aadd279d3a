package use;

public class Pry { public String toString() { return lib.impl.Impl.name(); } }
