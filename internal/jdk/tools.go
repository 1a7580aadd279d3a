package jdk

import "strings"

// A Launcher is a program in a JDK's bin folder, other than java, that runs a fixed Java class. The
// JDK's build compiles these facts into each program, and a test holds them against each JDK.
type Launcher struct {
	Module, Class string   // The main class. Module is empty on JDK 8.
	ClassPath     []string // On JDK 8, relative to the folder that holds bin.
	Options       []string // For the VM, ahead of those given with -J.

	ExpandsWildcards bool // In the value of the tool's own -cp.
	ExpandsArgFiles  bool // Otherwise @file is left to the tool.

	// CopiesRuntime marks a tool that can build an image from the files in java.home, where the JDK has
	// no jmods. It refuses any file that is not as the JDK's build left it.
	CopiesRuntime bool
}

// Launcher describes the launcher of a tool such as "javac". Not every release has every tool.
func (r Release) Launcher(name string) (Launcher, bool) {
	module, class := r.mainOfTool(name)
	if class == "" {
		return Launcher{}, false
	}
	l := Launcher{Class: class, Options: append([]string{"-Xms8m"}, r.optionsOfTool(name)...)}
	switch name {
	case "javac", "javadoc", "javah", "javap", "jdeprscan", "jdeps", "jfr", "jlink", "jmod", "jnativescan", "jshell", "rmic", "serialver":
		l.ExpandsWildcards = true
	}
	if r.Modular() {
		l.Module = module
		l.ExpandsArgFiles = name == "jimage" || name == "jjs" || name == "jlink" || name == "jmod"
		l.CopiesRuntime = r >= 24 && (name == "jlink" || name == "jpackage")
		return l, true
	}
	switch name {
	case "clhsdb", "hsdb", "jdb", "jinfo", "jmap", "jsadebugd", "jstack":
		l.ClassPath = []string{"lib/tools.jar", "lib/sa-jdi.jar", "classes"}
	case "jconsole":
		l.ClassPath = []string{"lib/jconsole.jar", "lib/tools.jar", "classes"}
	default:
		l.ClassPath = []string{"lib/tools.jar", "classes"}
	}
	return l, true
}

// mainOfTool returns a tool's main class, and the module that has it from JDK 9 on.
func (r Release) mainOfTool(name string) (module, class string) {
	switch {
	case r == 8 && name == "javadoc":
		return "", "com.sun.tools.javadoc.Main"
	case r == 8 && name == "jjs":
		return "", "jdk.nashorn.tools.Shell"
	}
	module, class, _ = strings.Cut(map[string]string{
		"appletviewer": "java.desktop/sun.applet.Main",
		"clhsdb":       "jdk.hotspot.agent/sun.jvm.hotspot.CLHSDB",
		"extcheck":     "/com.sun.tools.extcheck.Main",
		"hsdb":         "jdk.hotspot.agent/sun.jvm.hotspot.HSDB",
		"idlj":         "java.corba/com.sun.tools.corba.se.idl.toJavaPortable.Compile",
		"jaotc":        "jdk.aot/jdk.tools.jaotc.Main",
		"jar":          "jdk.jartool/sun.tools.jar.Main",
		"jarsigner":    "jdk.jartool/sun.security.tools.jarsigner.Main",
		"javac":        "jdk.compiler/com.sun.tools.javac.Main",
		"javadoc":      "jdk.javadoc/jdk.javadoc.internal.tool.Main",
		"javah":        "jdk.compiler/com.sun.tools.javah.Main",
		"javap":        "jdk.jdeps/com.sun.tools.javap.Main",
		"jcmd":         "jdk.jcmd/sun.tools.jcmd.JCmd",
		"jconsole":     "jdk.jconsole/sun.tools.jconsole.JConsole",
		"jdb":          "jdk.jdi/com.sun.tools.example.debug.tty.TTY",
		"jdeprscan":    "jdk.jdeps/com.sun.tools.jdeprscan.Main",
		"jdeps":        "jdk.jdeps/com.sun.tools.jdeps.Main",
		"jfr":          "jdk.jfr/jdk.jfr.internal.tool.Main",
		"jhat":         "/com.sun.tools.hat.Main",
		"jhsdb":        "jdk.hotspot.agent/sun.jvm.hotspot.SALauncher",
		"jimage":       "jdk.jlink/jdk.tools.jimage.Main",
		"jinfo":        "jdk.jcmd/sun.tools.jinfo.JInfo",
		"jjs":          "jdk.scripting.nashorn.shell/jdk.nashorn.tools.jjs.Main",
		"jlink":        "jdk.jlink/jdk.tools.jlink.internal.Main",
		"jmap":         "jdk.jcmd/sun.tools.jmap.JMap",
		"jmod":         "jdk.jlink/jdk.tools.jmod.Main",
		"jnativescan":  "jdk.jdeps/com.sun.tools.jnativescan.Main",
		"jpackage":     "jdk.jpackage/jdk.jpackage.main.Main",
		"jps":          "jdk.jcmd/sun.tools.jps.Jps",
		"jrunscript":   "java.scripting/com.sun.tools.script.shell.Main",
		"jsadebugd":    "/sun.jvm.hotspot.jdi.SADebugServer",
		"jshell":       "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider",
		"jstack":       "jdk.jcmd/sun.tools.jstack.JStack",
		"jstat":        "jdk.jcmd/sun.tools.jstat.Jstat",
		"jstatd":       "jdk.jstatd/sun.tools.jstatd.Jstatd",
		"jwebserver":   "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer",
		"keytool":      "java.base/sun.security.tools.keytool.Main",
		"native2ascii": "/sun.tools.native2ascii.Main",
		"orbd":         "java.corba/com.sun.corba.se.impl.activation.ORBD",
		"pack200":      "java.base/com.sun.java.util.jar.pack.Driver",
		"policytool":   "jdk.policytool/sun.security.tools.policytool.PolicyTool",
		"rmic":         "jdk.rmic/sun.rmi.rmic.Main",
		"rmid":         "java.rmi/sun.rmi.server.Activation",
		"rmiregistry":  "java.rmi/sun.rmi.registry.RegistryImpl",
		"schemagen":    "jdk.xml.bind/com.sun.tools.internal.jxc.SchemaGenerator",
		"serialver":    "jdk.compiler/sun.tools.serialver.SerialVer",
		"servertool":   "java.corba/com.sun.corba.se.impl.activation.ServerTool",
		"tnameserv":    "java.corba/com.sun.corba.se.impl.naming.cosnaming.TransientNameServer",
		"wsgen":        "jdk.xml.ws/com.sun.tools.internal.ws.WsGen",
		"wsimport":     "jdk.xml.ws/com.sun.tools.internal.ws.WsImport",
		"xjc":          "jdk.xml.bind/com.sun.tools.internal.xjc.Driver",
	}[name], "/")
	return module, class
}

// optionsOfTool leaves out those of jaotc, which open HotSpot's compiler interface to it.
func (r Release) optionsOfTool(name string) []string {
	const allModules = "--add-modules=ALL-DEFAULT"
	switch name {
	case "javac", "javadoc", "jjs", "jlink", "jrunscript":
		if r.Modular() {
			return []string{allModules}
		}
	case "jconsole":
		options := []string{"-Djconsole.showOutputViewer"}
		if r.Modular() {
			options = append(options, "--add-opens=java.base/java.io=jdk.jconsole", "-Djdk.attach.allowAttachSelf=true")
		}
		if r >= 17 {
			options = append(options, allModules)
		}
		return options
	case "jinfo", "jmap", "jstack":
		return []string{"-Dsun.jvm.hotspot.debugger.useProcDebugger", "-Dsun.jvm.hotspot.debugger.useWindbgDebugger"}
	case "orbd":
		return []string{"-Dcom.sun.CORBA.activation.DbDir=./orb.db", "-Dcom.sun.CORBA.activation.Port=1049", "-Dcom.sun.CORBA.POA.ORBServerId=1"}
	case "tnameserv":
		return []string{"-Dcom.sun.CORBA.activation.DbDir=./orb.db", "-Djava.util.logging.LoggingPermission=contol", "-Dcom.sun.CORBA.POA.ORBServerId=1"} //nolint:misspell // The JDK's spelling.
	case "rmiregistry":
		if 18 <= r && r < 24 { // It installs a security manager, which these releases allow only on request.
			return []string{"-Djava.security.manager=allow"}
		}
	}
	return nil
}
