package javax.tally;

public class Counter {}
