import java.nio.file.Files;
import java.nio.file.Paths;

public class Mappings {
    public static void main(String[] args) throws Exception {
        Files.readAllLines(Paths.get("/proc/self/maps")).forEach(System.out::println);
    }
}
