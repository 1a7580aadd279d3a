import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** JDK 8 looks into a file, with whichever of GIO and libmagic the machine has. Later ones go by its name. */
public class ContentTypes {
    public static void main(String[] args) throws Exception {
        String[][] files = {
            {"page.html", "<html></html>"}, {"script.js", "let a;"}, {"notes", "plain words\n"},
            {"paper", "%PDF-1.4\n"}, {"caf\u00e9", "GIF89a"}, {"empty", ""},
        };
        for (String[] file : files) {
            Path path = Files.write(Paths.get(file[0]), file[1].getBytes("UTF-8"));
            System.out.println(path + ": " + Files.probeContentType(path));
        }
        // GIO knows nothing of a file that is absent, so the later detectors get their turn.
        for (String name : new String[] {".", "absent.txt", "absent"}) {
            System.out.println(name + ": " + Files.probeContentType(Paths.get(name)));
        }
    }
}
