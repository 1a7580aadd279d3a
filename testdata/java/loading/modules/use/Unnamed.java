package use;

public class Unnamed { public String toString() { return loose.Loose.name(); } }
