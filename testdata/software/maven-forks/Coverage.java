import java.io.File;
import java.util.TreeSet;
import org.jacoco.core.analysis.*;
import org.jacoco.core.tools.ExecFileLoader;

/** Prints what the tests covered of each class. */
public class Coverage {
    public static void main(String[] args) throws Exception {
        ExecFileLoader recorded = new ExecFileLoader();
        recorded.load(new File("target/jacoco.exec"));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(recorded.getExecutionDataStore(), coverage).analyzeAll(new File("target/classes"));
        TreeSet<String> lines = new TreeSet<>();
        for (IClassCoverage c : coverage.getClasses()) {
            lines.add(c.getName() + ": instructions " + share(c.getInstructionCounter()) + ", branches " + share(c.getBranchCounter()));
        }
        lines.forEach(System.out::println);
    }

    static String share(ICounter counter) {
        return counter.getCoveredCount() + "/" + counter.getTotalCount();
    }
}
