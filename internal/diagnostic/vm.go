package diagnostic

import (
	"fmt"
	"os"
	"strings"
	"time"

	"gojava/internal/config"
)

func vmCommands() []Command {
	return []Command{
		{Name: "VM.version", Description: "Print the versions of gojava and the JDK.", Impact: "Low", run: (*call).version},
		{
			Name: "VM.uptime", Description: "Print the time since the VM started.", Impact: "Low", run: (*call).uptime,
			Parameters: []Parameter{switchOption("-date", "Begin with the date")},
		},
		{Name: "VM.command_line", Description: "Print the command line that started the VM.", Impact: "Low", run: (*call).commandLine},
		{
			Name: "VM.system_properties", Description: "Print the system properties.", Impact: "Low",
			run: func(c *call) error { return c.properties("serializePropertiesToByteArray") },
		},
		{Name: "VM.dynlibs", Description: "Print the memory map of the process, with its libraries.", Impact: "Low", run: (*call).memoryMap},
	}
}

func (c *call) version() error {
	c.line("gojava version %s\nJDK %s", config.Version, c.Config.JDK.Version)
	return nil
}

func (c *call) uptime() error {
	if c.args.on("-date") {
		c.WriteString(time.Now().Format("2006-01-02T15:04:05.000-0700: "))
	}
	c.line("%.3f s", time.Since(c.Started).Seconds())
	return nil
}

func (c *call) commandLine() error {
	c.line("VM Arguments:")
	if options := c.Config.VMOptions; len(options) > 0 {
		c.line("jvm_args: %s ", strings.Join(options, " "))
	}
	for _, row := range [...]struct{ label, property string }{
		{"java_command", "sun.java.command"}, {"java_class_path (initial)", "java.class.path"}, {"Launcher Type", "sun.java.launcher"},
	} {
		value, _ := c.Config.Properties.Get(row.property)
		if value == "" {
			value = "<not set>"
		}
		c.line("%s: %s", row.label, value)
	}
	return nil
}

// properties prints what a method of VMSupport returns, which is in the form of Properties.store.
func (c *call) properties(method string) error {
	if err := c.enterJava(); err != nil {
		return err
	}
	text, err := c.t.CallStatic(c.Config.JDK.Release.VMSupportClass(), method+"()[B")
	if err == nil {
		c.Write(c.t.Heap.Bytes(text.Ref()))
	}
	return err
}

func (c *call) memoryMap() error {
	mappings, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		mappings = fmt.Appendln(nil, err)
	}
	c.Write(mappings)
	return nil
}
