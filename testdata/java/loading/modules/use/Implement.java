package use;

public class Implement implements lib.impl.Inner { public String toString() { return "implements"; } }
