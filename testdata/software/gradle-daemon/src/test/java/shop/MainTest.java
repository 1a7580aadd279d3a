package shop;

import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class MainTest {
    @Test public void workerRunsFromJavaHome() throws Exception {
        assertTrue(Main.runsFromJavaHome());
    }
}
