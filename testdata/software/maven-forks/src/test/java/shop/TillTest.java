package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.mockito.Mockito.*;

import java.io.File;
import java.util.StringJoiner;
import org.junit.Test;

public class TillTest {
    @Test public void mocksFinalClass() {
        Prices prices = mock(Prices.class);
        when(prices.of("tea")).thenReturn(60);
        assertEquals(110, Till.total(prices, "tea", "tea"));
        verify(prices, times(2)).of("tea");
    }

    @Test public void spiesOnRealObject() {
        Prices prices = spy(new Prices());
        doReturn(1).when(prices).of("tea");
        assertEquals(7, Till.total(prices, "tea", "coffee"));
    }

    @Test public void mocksClassOfTheJdk() {
        StringJoiner joiner = mock(StringJoiner.class);
        when(joiner.length()).thenReturn(42);
        assertEquals(42, joiner.length());
        assertEquals(3, new StringJoiner(",").add("a").add("b").length());
    }

    @Test public void runsFromJavaHome() throws Exception {
        String home = new File(System.getenv("JAVA_HOME")).getCanonicalPath();
        assertTrue(new File("/proc/self/exe").getCanonicalPath().startsWith(home + "/"));
    }
}
