package diagnostic

import (
	"errors"
	"path/filepath"
	"strings"

	"gojava/internal/config"
	"gojava/internal/heap"
)

// managementSettings are the properties that ManagementAgent.start takes, without "com.sun.management.".
const managementSettings = `config.file jmxremote.host jmxremote.port jmxremote.rmi.port jmxremote.ssl jmxremote.registry.ssl
	jmxremote.authenticate jmxremote.password.file jmxremote.access.file jmxremote.login.config jmxremote.ssl.enabled.cipher.suites
	jmxremote.ssl.enabled.protocols jmxremote.ssl.need.client.auth jmxremote.ssl.config.file jmxremote.autodiscovery
	jdp.port jdp.address jdp.source_addr jdp.ttl jdp.pause jdp.name`

func (c *Commands) agentCommands() []Command {
	var settings []Parameter
	for name := range strings.FieldsSeq(managementSettings) {
		settings = append(settings, Parameter{Name: name, Description: "Set com.sun.management." + name, Type: Text, IsOption: true})
	}
	calling := func(method string) func(*call) error {
		return func(c *call) error {
			_, err := c.callManagementAgent(method)
			return err
		}
	}
	commands := []Command{
		{
			Name: "JVMTI.agent_load", Description: "Load a Java agent, and call its agentmain.", Impact: "High: Depends on the agent.",
			Controls: true, run: (*call).loadAgent,
			Parameters: []Parameter{
				{Name: "library path", Description: "The agent's JAR", Type: Text, Mandatory: true},
				{Name: "agent option", Description: "What agentmain is given", Type: Text},
			},
		},
		{
			Name: "ManagementAgent.start", Description: "Start the JMX agent for remote clients.", Impact: "Low",
			Controls: true, runsJava: true, run: (*call).startRemoteAgent, Parameters: settings,
		},
		{
			Name: "ManagementAgent.start_local", Description: "Start the JMX agent for clients on this machine.", Impact: "Low",
			Controls: true, runsJava: true, run: calling("startLocalManagementAgent()V"),
		},
		{
			Name: "ManagementAgent.stop", Description: "Stop the JMX agent for remote clients.", Impact: "Low",
			Controls: true, runsJava: true, run: calling("stopRemoteManagementAgent()V"),
		},
	}
	if c.Config.JDK.Release.ReportsManagementAgentStatus() {
		commands = append(commands, Command{
			Name: "ManagementAgent.status", Description: "Print the addresses and settings of the JMX agent.", Impact: "Low",
			runsJava: true, run: (*call).managementAgentStatus,
		})
	}
	return commands
}

// callManagementAgent first loads the agent's module, which a program with a main module may lack.
func (c *call) callManagementAgent(method string, args ...heap.Value) (heap.Value, error) {
	release := c.Config.JDK.Release
	if release.Modular() {
		name, err := c.t.NewString("jdk.management.agent")
		if err == nil {
			_, err = c.t.CallStatic("jdk/internal/module/Modules", "loadModule(Ljava/lang/String;)Ljava/lang/Module;", name.Value())
		}
		if err != nil {
			return heap.Void, err
		}
	}
	return c.t.CallStatic(release.ManagementAgentClass(), method, args...)
}

func (c *call) startRemoteAgent() error {
	var settings []string
	for name := range strings.FieldsSeq(managementSettings) {
		if value, given := c.args[name]; given {
			settings = append(settings, "com.sun.management."+name+"="+value)
		}
	}
	text, err := c.t.NewString(strings.Join(settings, ","))
	if err == nil {
		_, err = c.callManagementAgent("startRemoteManagementAgent(Ljava/lang/String;)V", text.Value())
	}
	return err
}

func (c *call) managementAgentStatus() error {
	status, err := c.callManagementAgent("getManagementAgentStatus()Ljava/lang/String;")
	if err == nil {
		c.line("%s", c.t.GoString(status.Ref()))
	}
	return err
}

func (c *call) loadAgent() error {
	library, options := c.args["library path"], c.args["agent option"]
	if strings.HasSuffix(library, ".jar") {
		library, options = "instrument", strings.TrimSuffix(library+"="+options, "=")
	}
	if err := c.loadLibrary(library, options); err != nil {
		c.line("%v", err)
	}
	return nil
}

// loadLibrary stands in for loading a JVMTI library. The one that starts Java agents is built in, and
// its options are those of -javaagent.
func (c *call) loadLibrary(library, options string) error {
	if library != "instrument" && filepath.Base(library) != "libinstrument.so" {
		return errors.New(library + " was not loaded: gojava has no JVMTI, and loads only Java agents")
	}
	if err := c.enterJava(); err != nil {
		return err
	}
	status, err := c.VM.AttachAgent(c.t, config.ParseAgent(options))
	if err == nil {
		c.line("%s%d", c.Config.JDK.Release.AgentStatusPrefix(), status)
	}
	return err
}
