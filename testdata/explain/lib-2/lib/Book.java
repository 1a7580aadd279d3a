package lib;

public class Book extends Item {}
