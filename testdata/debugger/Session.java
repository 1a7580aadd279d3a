import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Starts Subject with the command in its arguments, debugs it, and prints what it sees. */
public class Session {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static EventSet events;
    static ThreadReference thread;
    static ClassType subject;
    static BufferedReader output;

    static void attach() throws Exception {
        String greeting = output.readLine();
        while (!greeting.startsWith("Listening")) greeting = output.readLine();
        for (AttachingConnector connector : Bootstrap.virtualMachineManager().attachingConnectors()) {
            if (!connector.name().endsWith("SocketAttach")) continue;
            Map<String, Connector.Argument> settings = connector.defaultArguments();
            settings.get("hostname").setValue("127.0.0.1");
            settings.get("port").setValue(greeting.replaceAll(".*[: ]", ""));
            vm = connector.attach(settings);
            requests = vm.eventRequestManager();
            events = null;
        }
    }

    @SuppressWarnings("unchecked")
    static <E extends Event> E next(EventRequest request) throws Exception {
        request.enable();
        if (events != null) events.resume();
        events = vm.eventQueue().remove();
        requests.deleteEventRequest(request);
        Event event = events.eventIterator().next();
        if (event instanceof LocatableEvent) thread = ((LocatableEvent) event).thread();
        return (E) event;
    }

    static Method method(String name) { return subject.methodsByName(name).get(0); }
    static Value field(String name) { return subject.getValue(subject.fieldByName(name)); }
    static Value local(int depth, String name) throws Exception { return thread.frame(depth).getValue(thread.frame(depth).visibleVariableByName(name)); }
    static void runTo(Location at) throws Exception { next(requests.createBreakpointRequest(at)); }
    static void step(int depth) throws Exception { next(requests.createStepRequest(thread, StepRequest.STEP_LINE, depth)); }
    static void say(Object... parts) { System.out.println(Arrays.asList(parts)); }

    static ThreadStartRequest mainStart() {
        ThreadStartRequest request = requests.createThreadStartRequest();
        request.addThreadFilter(((VMStartEvent) events.eventIterator().next()).thread());
        return request;
    }

    static void instancesAndMethods() throws Exception {
        ArrayReference boxes = (ArrayReference) field("boxes");
        ObjectReference second = (ObjectReference) boxes.getValue(1);
        ReferenceType box = second.referenceType();
        say("instances", box.instances(0).size(), vm.instanceCounts(Arrays.asList(box))[0], second.referringObjects(0).equals(Arrays.asList(boxes)));
        say("class file", box.majorVersion(), box.constantPoolCount(), method("scale").bytecodes().length, subject.nestedTypes().size());
        say("visible", subject.classLoader().visibleClasses().contains(box), box.modifiers());
        Method valueOf = ((ClassType) vm.classesByName("java.lang.String").get(0)).concreteMethodByName("valueOf", "(I)Ljava/lang/String;");
        say("static through an instance", ((ObjectReference) field("NAME")).invokeMethod(thread, valueOf, Arrays.asList(vm.mirrorOf(4)), 0));
        MethodEntryRequest entry = requests.createMethodEntryRequest();
        entry.addClassFilter(box);
        entry.addInstanceFilter(second);
        MethodEntryEvent entered = next(entry);
        say("entered", entered.location(), thread.frame(0).getArgumentValues());
        MethodExitRequest exit = requests.createMethodExitRequest();
        exit.addClassFilter("Subject*");
        exit.addCountFilter(2);
        MethodExitEvent left = next(exit);
        say("left", left.location(), left.location().codeIndex(), left.returnValue());
    }

    static void monitors() throws Exception {
        ThreadReference main = thread;
        MonitorContendedEnterRequest blocks = requests.createMonitorContendedEnterRequest();
        blocks.addClassFilter("Subject*");
        MonitorContendedEnterEvent blocked = next(blocks);
        say("blocked", thread.name(), blocked.monitor().equals(field("LOCK")));
        MonitorWaitedRequest waits = requests.createMonitorWaitedRequest();
        waits.addThreadFilter(main);
        MonitorWaitedEvent waited = next(waits);
        say("waited", thread.name(), waited.timedout());
        runTo(method("mark").location());
        for (MonitorInfo owned : thread.ownedMonitorsAndFrames()) say("owns", owned.monitor().type().name(), owned.stackDepth());
        thread.popFrames(thread.frame(1));
        say("popped", thread.frame(0).location(), thread.ownedMonitors());
        runTo(method("mark").location());
        step(StepRequest.STEP_OUT);
        thread.forceEarlyReturn(vm.mirrorOf(7));
        step(StepRequest.STEP_OVER);
        say("forced", thread.frame(0).location());
    }

    static void hotCode() throws Exception {
        events.resume();
        events = null;
        for (int i = 0; i < 3; i++) say(output.readLine());
        thread.suspend();
        say("suspended in", thread.frame(thread.frameCount() - 2).location().method());
        thread.resume();
        ReferenceType box = vm.classesByName("Subject$Box").get(0);
        ModificationWatchpointEvent write = next(requests.createModificationWatchpointRequest(box.fieldByName("content")));
        say("watched", write.location(), write.valueToBe(), local(0, "by"));
        write.object().setValue(box.fieldByName("content"), vm.mirrorOf(0));
        runTo(method("scale").allLineLocations().get(1));
        say("dead locals", local(0, "unused"), local(1, "before"));
        thread.frame(1).setValue(thread.frame(1).visibleVariableByName("turns"), vm.mirrorOf(-5L));
        subject.setValue(subject.fieldByName("spinning"), vm.mirrorOf(false));
        runTo(method("mark").location());
        say(output.readLine());
    }

    static void stopAndSwap() throws Exception {
        ClassType failure = (ClassType) ((ClassObjectReference) ((ClassType) vm.classesByName("java.lang.Class").get(0)).invokeMethod(thread,
            vm.classesByName("java.lang.Class").get(0).methodsByName("forName", "(Ljava/lang/String;)Ljava/lang/Class;").get(0),
            Arrays.asList(vm.mirrorOf("java.lang.IllegalStateException")), 0)).reflectedType();
        ObjectReference exception = failure.newInstance(thread, failure.concreteMethodByName("<init>", "()V"), Arrays.<Value>asList(), 0);
        exception.disableCollection();
        step(StepRequest.STEP_OUT);
        thread.stop(exception);
        runTo(method("mark").location());
        say(output.readLine());
        String classFile = new String(Files.readAllBytes(Paths.get("Subject.class")), "ISO-8859-1");
        vm.redefineClasses(Collections.singletonMap(subject, classFile.replace("first", "later").getBytes("ISO-8859-1")));
        say("main is obsolete", thread.frame(1).location().method().isObsolete());
        step(StepRequest.STEP_OUT);
        step(StepRequest.STEP_OVER);
        say("swapped", thread.frame(0).location(), local(0, "swapped"));
    }

    static Process start(String[] launcher, String mainClass) throws Exception {
        List<String> command = new ArrayList<>(Arrays.asList(launcher));
        command.addAll(Arrays.asList("-Xmx64m", "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0", mainClass));
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        output = new BufferedReader(new InputStreamReader(process.getInputStream()));
        return process;
    }

    static ClassType prepared(String name) throws Exception {
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter(name);
        return (ClassType) Session.<ClassPrepareEvent>next(prepare).referenceType();
    }

    public static void main(String[] args) throws Exception {
        Process process = start(args, "Subject");
        try {
            attach();
            events = vm.eventQueue().remove();
            say("started", Session.<ThreadStartEvent>next(mainStart()).thread().name());
            subject = prepared("Subject");
            runTo(method("mark").location());
            instancesAndMethods();
            monitors();
            hotCode();
            stopAndSwap();
            ClassUnloadRequest unload = requests.createClassUnloadRequest();
            unload.addClassFilter("Subject*");
            unload.setSuspendPolicy(EventRequest.SUSPEND_NONE);
            say("unloaded", Session.<ClassUnloadEvent>next(unload).className(), output.readLine());
        } finally {
            process.destroyForcibly();
        }
    }
}
