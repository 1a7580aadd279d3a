package use;

public class Arrays { public String toString() { return "" + new lib.impl.Impl[1][1].length; } }
