// flags: -Xmx64m -Xss512k -XX:NewRatio=3 -XX:+UseSerialGC -XX:MaxRAMPercentage=12.5 -XX:ErrorFile=report.txt
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;

public class VMOptions {
    public static void main(String[] args) {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : "UseCompressedOops UseCompressedClassPointers ObjectAlignmentInBytes".split(" ")) {
            System.out.println(name + " " + bean.getVMOption(name).getValue());
        }
        for (String name : ("MaxHeapSize ThreadStackSize NewRatio UseSerialGC UseG1GC ErrorFile OnError MaxDirectMemorySize "
                + "ContendedPaddingWidth RestrictContended HeapDumpOnOutOfMemoryError ShowHiddenFrames Nonsense").split(" ")) {
            try {
                VMOption option = bean.getVMOption(name);
                System.out.println(name + " " + option.getValue() + " " + (option.getOrigin() == VMOption.Origin.VM_CREATION));
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
