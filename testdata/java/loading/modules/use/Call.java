package use;

public class Call { public String toString() { return lib.Api.name(); } }
