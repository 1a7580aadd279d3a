import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import javax.tools.ToolProvider;

/**
 * Runs javac once for each line of standard input, all in one JVM, so that test programs compile
 * quickly and yet apart. A line holds a file for the errors, then javac's arguments, between tabs.
 */
public class CompileEach {
    public static void main(String[] args) throws Exception {
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String job; (job = jobs.readLine()) != null; ) {
            String[] words = job.split("\t");
            ByteArrayOutputStream errors = new ByteArrayOutputStream();
            String[] options = Arrays.copyOfRange(words, 1, words.length);
            if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, options) != 0) {
                Files.write(Paths.get(words[0]), errors.toByteArray());
            }
        }
    }
}
