package lib.impl;

public class Impl { public static String name() { return "impl"; } }
