package use;

public class Sql { public String toString() { return java.sql.Date.class.getName(); } }
