package leak

import "gojava/internal/class"

// A registry is a place in the JDK where code leaves objects, and must take them away again.
type registry struct{ class, field, name, fix string }

var registries = [...]registry{
	{"java/sql/DriverManager", "registeredDrivers", "DriverManager's list of JDBC drivers",
		"call DriverManager.deregisterDriver from the loader's own code when it is retired, or move the driver's JAR to the parent loader."},
	{"java/lang/ApplicationShutdownHooks", "hooks", "A shutdown hook", "call Runtime.removeShutdownHook when the loader is retired."},
	{"sun/security/jca/Providers", "providerList", "The list of security providers", "call Security.removeProvider when the loader is retired."},
	{"com/sun/jmx/mbeanserver/Repository", "domainTb", "An MBean server", "call MBeanServer.unregisterMBean when the loader is retired."},
	{"java/util/logging/Logger", "handlers", loggerName, loggerFix},
	{"java/util/logging/Logger$ConfigurationData", "handlers", loggerName, loggerFix},
	{"java/util/TaskQueue", "queue", "A Timer's list of tasks", "cancel the task and call Timer.purge when the loader is retired."},
	{"java/util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue", "queue", "A scheduled executor's list of tasks",
		"cancel the task when the loader is retired, with setRemoveOnCancelPolicy(true) on the executor."},
	{"java/lang/System", "props", "A system property", "remove the property when the loader is retired."},
	{"java/lang/Thread", "defaultUncaughtExceptionHandler", "The default handler of uncaught exceptions", "restore the previous handler when the loader is retired."},
	{"java/lang/Class", "classValueMap", "A ClassValue, for a class that outlives the loader,", "call ClassValue.remove for that class when the loader is retired."},
	{"java/lang/ref/Finalizer", "unfinalized", "The queue of objects that wait for their finalizers",
		"see in a thread dump what blocks the thread \"Finalizer\", and make that finalize method return."},
}

const (
	loggerName = "A handler of a java.util.logging.Logger"
	loggerFix  = "call Logger.removeHandler when the loader is retired."
)

func registryOf(f *class.Field) *registry {
	for i := range registries {
		if r := &registries[i]; r.field == f.Name && r.class == f.Class.Name {
			return r
		}
	}
	return nil
}

func isRegistry(f *class.Field) bool { return registryOf(f) != nil }
