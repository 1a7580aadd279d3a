package lib;

public class Book {}
