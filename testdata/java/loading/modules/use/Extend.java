package use;

public class Extend extends lib.impl.Impl { public String toString() { return name(); } }
