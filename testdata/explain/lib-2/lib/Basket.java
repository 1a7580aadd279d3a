package lib;

public class Basket {}
