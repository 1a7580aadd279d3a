package use;

public class Refer { public String toString() { java.util.function.Supplier<String> s = lib.impl.Impl::name; return s.get(); } }
