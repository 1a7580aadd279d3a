// release: 11..
// flags: -Djdk.attach.allowAttachSelf=true -Dshop.name=corner
import com.sun.tools.attach.VirtualMachine;

public class SelfAttach {
    public static void main(String[] args) throws Exception {
        VirtualMachine vm = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        System.out.println(vm.getSystemProperties().getProperty("shop.name"));
        System.out.println(vm.getAgentProperties().getProperty("sun.java.command"));
        vm.detach();
    }
}
