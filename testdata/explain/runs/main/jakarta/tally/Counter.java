package jakarta.tally;

public class Counter {}
