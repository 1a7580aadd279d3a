package api;

import java.io.InputStream;
import java.util.Scanner;

/** Reads the first service file only, as Xerces does, and otherwise has a default. */
public class Parser {
    public static String format() throws Exception {
        InputStream file = Parser.class.getClassLoader().getResourceAsStream("META-INF/services/api.Codec");
        return file == null ? "default" : ((Codec) Class.forName(new Scanner(file).next()).getConstructor().newInstance()).format();
    }
}
