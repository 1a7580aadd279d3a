import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import javax.management.*;

public class DiagnosticCommands {
    static class Parcel {}

    static final Parcel[] shelf = {new Parcel(), new Parcel(), new Parcel()};
    static final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    static String run(String operation, String... args) throws Exception {
        ObjectName name = new ObjectName("com.sun.management:type=DiagnosticCommand");
        return (String) server.invoke(name, operation, new Object[] {args}, new String[] {String[].class.getName()});
    }

    static void commands() throws Exception {
        for (MBeanOperationInfo operation : server.getMBeanInfo(new ObjectName("com.sun.management:type=DiagnosticCommand")).getOperations()) {
            if (Arrays.asList("gcRun", "help", "threadPrint", "vmUptime", "vmVersion").contains(operation.getName())) {
                System.out.println(operation.getDescriptor().getFieldValue("dcmd.name") + " takes " + operation.getSignature().length);
            }
        }
        System.setProperty("shop.hours", "9:00 = late");
        for (String line : (run("vmSystemProperties") + run("threadPrint") + run("gcClassHistogram")).split("\n")) {
            if (line.startsWith("shop.") || line.startsWith("\tat DiagnosticCommands")) System.out.println(line);
            if (line.endsWith(" DiagnosticCommands$Parcel")) System.out.println(line.trim().split(" +")[1] + " parcels");
        }
        try {
            run("threadPrint", "-x");
        } catch (RuntimeMBeanException e) {
            System.out.println(e.getCause().toString().trim());
        }
    }

    static void options(HotSpotDiagnosticMXBean bean) {
        String[][] settings = {{"HeapDumpOnOutOfMemoryError", "true"}, {"HeapDumpPath", "a b"}, {"MaxHeapFreeRatio", "100"}, {"MaxHeapSize", "1"}};
        for (String[] setting : settings) {
            try {
                bean.setVMOption(setting[0], setting[1]);
                VMOption option = bean.getVMOption(setting[0]);
                System.out.println(option.getName() + " " + option.getValue() + " " + option.getOrigin());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static void dumps(HotSpotDiagnosticMXBean bean) throws Exception {
        for (String name : new String[] {"a.hprof", "a.hprof", "absent/a.hprof"}) {
            try {
                bean.dumpHeap(name, true);
                Path file = Paths.get(name);
                System.out.println(new String(Files.readAllBytes(file), 0, 16, "US-ASCII") + " " + PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
            } catch (IOException e) {
                System.out.println(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        commands();
        options(bean);
        dumps(bean);
    }
}
