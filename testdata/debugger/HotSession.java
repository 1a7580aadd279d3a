import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Debugs Hot as Session does Subject. The list of what is compiled goes to standard error. */
public class HotSession extends Session {
    static final int TURNS = 20_000;

    static <E extends Event> E nth(int n, EventRequest request) throws Exception {
        request.addCountFilter(n);
        return next(request);
    }

    static void runToLastTurn() throws Exception {
        nth(TURNS + 1, requests.createBreakpointRequest(method("mark").location()));
    }

    static String describe(Value value) {
        if (!(value instanceof ObjectReference) || value instanceof StringReference) return String.valueOf(value);
        ObjectReference object = (ObjectReference) value;
        Field content = object.referenceType().fieldByName(object.type().name().equals("Hot$Box") ? "content" : "value");
        return object.type().name() + (content == null ? "" : " of " + object.getValue(content));
    }

    static void show(String what, int frames) throws Exception {
        for (StackFrame frame : thread.frames(0, frames)) {
            Map<String, String> values = new TreeMap<>();
            for (LocalVariable variable : frame.visibleVariables()) values.put(variable.name(), describe(frame.getValue(variable)));
            say(what, frame.location(), values);
        }
    }

    static void assign(int depth, String name, Value value) throws Exception {
        thread.frame(depth).setValue(thread.frame(depth).visibleVariableByName(name), value);
    }

    static void variables() throws Exception {
        runToLastTurn();
        show("read", 4);
        for (MonitorInfo owned : thread.ownedMonitorsAndFrames()) say("owns", describe(owned.monitor()), owned.stackDepth());

        runToLastTurn();
        ClassType box = (ClassType) vm.classesByName("Hot$Box").get(0), system = (ClassType) vm.classesByName("java.lang.System").get(0);
        ObjectReference other = box.newInstance(thread, box.concreteMethodByName("<init>", "(I)V"), Arrays.asList(vm.mirrorOf(-9)), 0);
        assign(1, "fresh", other);
        assign(1, "same", vm.mirrorOf(1));
        assign(1, "constant", vm.mirrorOf(100));
        assign(2, "quarter", vm.mirrorOf(-8f));
        assign(3, "total", vm.mirrorOf(0L));
        system.invokeMethod(thread, system.concreteMethodByName("gc", "()V"), Arrays.<Value>asList(), 0);
        show("assigned", 4);

        runToLastTurn();
        thread.popFrames(thread.frame(1));
        say("popped", thread.frame(0).location(), thread.ownedMonitors());
        runTo(method("mark").location());
        show("again", 4);

        runToLastTurn();
        thread.forceEarlyReturn(vm.mirrorOf(1_000_000));
    }

    /** A count shows whether an exception has been reported twice, or not at all. */
    static void thrown(ReferenceType type, int n, int frames) throws Exception {
        ExceptionEvent event = nth(n, requests.createExceptionRequest(type, true, true));
        say("thrown", type.name(), event.location(), event.catchLocation());
        if (frames > 0) show("thrown", frames);
    }

    static void exceptions() throws Exception {
        thrown(prepared("Hot$Refusal"), TURNS / 2, 3);
        thrown(vm.classesByName("java.lang.NegativeArraySizeException").get(0), TURNS / 2, 3);
        ExceptionRequest overflow = requests.createExceptionRequest(vm.classesByName("java.lang.StackOverflowError").get(0), true, true);
        say("overflowed", HotSession.<ExceptionEvent>nth(3, overflow).location().method());
    }

    public static void main(String[] args) throws Exception {
        Process process = start(args, "Hot");
        try {
            attach();
            events = vm.eventQueue().remove();
            subject = prepared("Hot");
            variables();
            exceptions();
            MonitorContendedEnterRequest blocks = requests.createMonitorContendedEnterRequest();
            blocks.addClassFilter("Hot");
            next(blocks);
            say("blocked", thread.frame(0).location().method(), local(0, "turn"));
            events.resume();
            for (String line; (line = output.readLine()) != null; ) {
                if (line.contains("::")) System.err.println(line);
                else say(line);
            }
        } finally {
            process.destroyForcibly();
        }
    }
}
