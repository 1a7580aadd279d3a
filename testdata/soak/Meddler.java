import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.Supplier;

/** Debugs Mixture for a while on each port of loopback that its standard input names. */
public class Meddler {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static EventSet held; // What has stopped the program, if anything.

    static void attach(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(c -> c.name().endsWith("SocketAttach")).findAny().orElseThrow();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        settings.get("hostname").setValue("127.0.0.1");
        settings.get("port").setValue(port);
        vm = connector.attach(settings);
        requests = vm.eventRequestManager();
    }

    static ClassType initialized(String name) throws Exception {
        for (;; Thread.sleep(50)) {
            for (ReferenceType type : vm.classesByName(name)) {
                if (type.isInitialized()) return (ClassType) type;
            }
        }
    }

    /** Reads every frame, asks about each object in it, and assigns each variable the value that it has. */
    static void inspect(ThreadReference thread) throws Exception {
        for (StackFrame frame : thread.frames()) {
            Method method = frame.location().method();
            if (method.isNative() || method.isObsolete() || !method.declaringType().name().matches("(Mixture|Teller)[$\\w]*")) continue;
            for (Map.Entry<LocalVariable, Value> variable : frame.getValues(frame.visibleVariables()).entrySet()) {
                if (variable.getValue() instanceof ObjectReference object) object.referenceType();
                try {
                    frame.setValue(variable.getKey(), variable.getValue());
                } catch (ClassNotLoadedException e) {
                    // JDI assigns no variable whose declared type the frame's loader has not been asked for.
                }
            }
        }
    }

    /** Returns null after two seconds. JDI's own timeout starts again whenever a class is loaded or unloaded. */
    static EventSet await(EventRequest request) throws InterruptedException {
        for (long start = System.nanoTime(); System.nanoTime() - start < 2_000_000_000L; ) {
            EventSet events = vm.eventQueue().remove(10);
            if (events == null) continue;
            if (events.eventIterator().next().request() == request) return events;
            events.resume();
        }
        return null;
    }

    /** Lets the program go on until a request stops it. On a busy machine that may take several. */
    static ThreadReference stop(Supplier<EventRequest> ask) throws Exception {
        for (;;) {
            EventRequest request = ask.get();
            request.addCountFilter(1);
            vm.suspend(); // JDI drops an event that it reads before it has noted the request's ID.
            request.enable();
            vm.resume();
            if (held != null) held.resume();
            held = await(request);
            requests.deleteEventRequest(request);
            if (held != null) {
                ThreadReference thread = ((LocatableEvent) held.eventIterator().next()).thread();
                inspect(thread);
                return thread;
            }
        }
    }

    static void session() throws Exception {
        ClassType ledger = initialized("Mixture$Ledger"), teller = initialized("Teller"), overdrawn = initialized("Mixture$Overdrawn");
        Thread.sleep(500);
        ThreadReference worker = stop(() -> requests.createBreakpointRequest(ledger.methodsByName("add").get(0).location()));
        if (!worker.ownedMonitors().get(0).referenceType().equals(ledger)) throw new AssertionError(worker.ownedMonitors());
        Value memo = ledger.invokeMethod(worker, ledger.methodsByName("memo").get(0), List.of(vm.mirrorOf(0L)), 0);
        if (!(memo instanceof StringReference)) throw new AssertionError(memo);
        for (int depth : new int[] {StepRequest.STEP_INTO, StepRequest.STEP_OUT, StepRequest.STEP_OVER}) {
            stop(() -> requests.createStepRequest(worker, StepRequest.STEP_LINE, depth));
        }
        stop(() -> requests.createAccessWatchpointRequest(ledger.fieldByName("accounts")));
        stop(() -> requests.createExceptionRequest(overdrawn, true, true));
        stop(() -> {
            MethodExitRequest exit = requests.createMethodExitRequest();
            exit.addClassFilter(teller);
            return exit;
        });
        held.resume();
        held = null;
        vm.redefineClasses(Map.of(ledger, Files.readAllBytes(Path.of("Mixture$Ledger.class"))));
        for (int i = 0; i < 3; i++) {
            Thread.sleep(300);
            vm.suspend();
            for (ThreadReference thread : vm.allThreads()) {
                if (thread.name().matches("main|Thread-\\d")) inspect(thread);
            }
            vm.resume();
        }
        if (vm.instanceCounts(List.of(ledger))[0] != 2) throw new AssertionError("the ledgers are miscounted");
    }

    public static void main(String[] args) throws Exception {
        for (Scanner ports = new Scanner(System.in); ports.hasNext(); vm.dispose()) {
            attach(ports.next());
            session();
        }
    }
}
