package test

import (
	"regexp"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// The program sets up three deadlocks, and sends itself SIGQUIT. Its standard output is a file, in
// which it waits for the dump before it goes on.
const stuckSource = `import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Stuck {
    static final CyclicBarrier PAIR = new CyclicBarrier(2), INITIALIZERS = new CyclicBarrier(2);
    static final Lock LOCK = new ReentrantLock();

    static class Hen { static { meet(INITIALIZERS); new Egg(); } }
    static class Egg { static { meet(INITIALIZERS); new Hen(); } }
    static class Selfish implements Runnable {
        static { try { start("helper", new Selfish()).join(); } catch (InterruptedException e) { } }
        public void run() { new Selfish(); }
    }

    static void meet(CyclicBarrier barrier) {
        try { barrier.await(); } catch (Exception e) { throw new AssertionError(e); }
    }
    static synchronized void monitorFirst() { meet(PAIR); LOCK.lock(); }
    static void lockFirst() { LOCK.lock(); meet(PAIR); synchronized (Stuck.class) { } }
    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        start("monitor", Stuck::monitorFirst);
        start("lock", Stuck::lockFirst);
        start("hen", () -> new Hen());
        start("egg", () -> new Egg());
        start("selfish", () -> new Selfish());
        String pid = Paths.get("/proc/self").toRealPath().getFileName().toString();
        for (int i = 0; i < 100 && !new String(Files.readAllBytes(Paths.get("log"))).contains("Found 3 deadlocks."); i++) {
            Thread.sleep(100);
            new ProcessBuilder("sh", "-c", "kill -QUIT " + pid).start().waitFor();
        }
        System.out.println("went on");
    }
}`

const verboseSource = `import java.lang.management.*;

public class Verbose {
    static class Before {}
    static class During {}
    static class After {}

    public static void main(String[] args) {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        new Before();
        classes.setVerbose(true);
        new During();
        boolean on = classes.isVerbose();
        classes.setVerbose(false);
        new After();
        System.out.println(on + " " + classes.isVerbose());
    }
}`

func TestMonitoring(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.write("Stuck.java", stuckSource)
		sh.write("Verbose.java", verboseSource)
		sh.tool("javac", "Stuck.java", "Verbose.java")
		dump := sh.run("sh", "-c", `"$0" Stuck >>log && cat log`, sh.link("gojava"))
		verbose := sh.gojava("Verbose")
		for _, tt := range []struct {
			rule    string
			got     outcome
			pattern string
		}{
			{"SIGQUIT lists threads with their states and stacks", dump,
				`"lock" #\d+ daemon prio=5 waiting for monitor entry\n   java.lang.Thread.State: BLOCKED \(on object monitor\)\n\tat Stuck.lockFirst\(Stuck.java:20\)\n\t- waiting to lock <`},
			{"a lock is shown at the frame that took it", dump,
				`\tat Stuck.monitorFirst\(Stuck.java:19\)\n\t- locked <0x\w+> \(a java.lang.Class for Stuck\)\n`},
			{"a deadlock can mix monitors and synchronizers", dump,
				`"monitor":\n  waiting for ownable synchronizer <.*ReentrantLock.*,\n  which is held by "lock"\n\n"lock":\n  waiting to lock monitor .*,\n  which is held by "monitor"`},
			{"a thread names the class that it waits for", dump,
				`\tat Stuck\$Hen.<clinit>\(Stuck.java:9\)\n\t- waiting on the Class initialization monitor for Stuck\$Egg, which "egg" is initializing\n`},
			{"initialisers that need each other are a deadlock", dump,
				`"egg":\n  waiting for the initialization of class Stuck\$Hen,\n  which is being run by "hen"`},
			{"so is one that joins a thread which needs its class", dump,
				`"selfish":\n  waiting for the end of thread "helper"\n\n"helper":\n  waiting for the initialization of class Stuck\$Selfish`},
			{"the program goes on", dump, `(?s)Found 3 deadlocks\..*went on\n`},
			{"the bean turns -verbose:class on and off", verbose, `\A.*Verbose\$During .*\ntrue false\n\z`},
		} {
			if !regexp.MustCompile(tt.pattern).MatchString(tt.got.stdout) {
				t.Errorf("%s: no match for %s in\n%s%s", tt.rule, tt.pattern, tt.got.stdout, tt.got.stderr)
			}
		}
	})
}
