package lib;

public class Api { public static String name() { return "api"; } }
