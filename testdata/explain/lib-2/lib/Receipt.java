package lib;

public class Receipt {}
