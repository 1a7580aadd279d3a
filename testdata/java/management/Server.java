// flags: -Xmx64m -Dcolour=green
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.*;
import javax.management.*;

/** Every attribute of every platform bean can be read, or says that it is not supported. */
public class Server {
    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            if (name.getDomain().equals("jdk.management.jfr")) continue;
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Dcolour=green") + " " + runtime.getManagementSpecVersion() + " " + runtime.isBootClassPathSupported()
            + " " + runtime.getName().startsWith(new java.io.File("/proc/self").getCanonicalFile().getName() + "@")
            + " " + (runtime.getStartTime() <= System.currentTimeMillis()));

        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getTotalPhysicalMemorySize() + " " + system.getTotalSwapSpaceSize() + " " + (system.getProcessCpuTime() > 0)
            + " " + (system.getOpenFileDescriptorCount() >= 3) + " " + (system.getProcessCpuLoad() <= 1) + " " + (system.getCommittedVirtualMemorySize() > 0));

        HotSpotDiagnosticMXBean options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(options.getVMOption("MaxHeapSize") + " " + options.getVMOption("ObjectAlignmentInBytes"));
        try {
            options.getVMOption("Nonsense");
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }
}
