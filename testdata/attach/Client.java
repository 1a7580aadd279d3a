import com.sun.tools.attach.*;
import java.lang.management.*;
import javax.management.remote.*;

/** Uses the Attach API on a process, and prints what it finds. */
public class Client {
    public static void main(String[] args) throws Exception {
        for (VirtualMachineDescriptor listed : VirtualMachine.list()) {
            if (listed.id().equals(args[0])) System.out.println("listed " + listed.displayName());
        }
        VirtualMachine vm = VirtualMachine.attach(args[0]);
        System.out.println("property " + vm.getSystemProperties().getProperty("shop.name"));
        System.out.println("command " + vm.getAgentProperties().getProperty("sun.java.command"));
        vm.loadAgent("greeter.jar", "hello=you");
        try {
            vm.loadAgent("absent.jar");
        } catch (AgentLoadException e) {
            System.out.println(e.getMessage());
        }
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(vm.startLocalManagementAgent()))) {
            RuntimeMXBean runtime = ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), RuntimeMXBean.class);
            System.out.println("JMX reaches " + runtime.getVmName());
        }
        vm.detach();
    }
}
