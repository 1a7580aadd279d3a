package loose;

public class Loose { public static String name() { return "loose"; } }
