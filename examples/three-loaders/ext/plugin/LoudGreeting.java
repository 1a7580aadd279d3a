package plugin;

import core.Greeting;

/** In a JAR in the extension folder. Its loader gets the superclass from its parent. */
public class LoudGreeting extends Greeting {
    @Override
    public String text() {
        return super.text().toUpperCase();
    }
}
