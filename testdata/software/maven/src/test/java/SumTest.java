public class SumTest {
    @org.junit.Test public void adds() { org.junit.Assert.assertEquals(5, Sum.of("2", "3")); }
}
