package lib;

public class Item {}
