package vm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/interp"
	"gojava/internal/java"
	"gojava/internal/jdk"
	"gojava/internal/loader"
	"gojava/internal/natives/instrument"
)

var agentFailed = jdk.Text{
	{Since: 21, Text: "agent library failed Agent_OnLoad: instrument"},
	{Since: 8, Text: "agent library failed to init: instrument"},
}

// readAgents reads the manifests of the agents that start with the VM, before anything is loaded.
// JDK 8's library learns of their paths as if those had been given on the command line.
func (vm *VM) readAgents() error {
	c := &vm.config
	for _, agent := range c.Agents {
		m, err := instrument.ReadManifest(agent, instrument.AtStartUp)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return errors.New(agentFailed.On(c.JDK.Release))
		}
		vm.firstAgents = append(vm.firstAgents, m)
		if !c.JDK.Modular() {
			const property = "java.class.path"
			classPath, _ := c.Properties.Get(property)
			c.Properties = slices.Clone(c.Properties)
			c.Properties.Set(property, classPath+":"+m.Jar)
			c.BootAppend = slices.Concat(c.BootAppend, m.BootPath)
		}
	}
	return nil
}

// connectAgents readies the VM for agents, which may also attach later.
func (vm *VM) connectAgents(boot *BootSource) error {
	folder, err := openClassFolder(vm.config.TransformedFolder)
	if err != nil {
		return err
	}
	vm.agents = instrument.New(&vm.host, agentHost{boot, folder}, vm.loading)
	if !vm.config.JDK.Modular() {
		return nil
	}
	for _, m := range vm.firstAgents {
		for _, path := range m.BootPath {
			boot.Append(path)
		}
	}
	return nil
}

// startAgents runs each premain. If one fails the VM aborts, as java's does, and runs no shutdown hook.
func (vm *VM) startAgents(t *java.Env) {
	for _, m := range vm.firstAgents {
		mark := t.Mark()
		if err := vm.timed("Start an agent", func() error { return vm.agents.Start(t, m) }); err != nil {
			vm.describeException(t, err)
			fmt.Fprintf(vm.output(), "FATAL ERROR in native method: processing of -javaagent failed, %s did not start\n", m.Jar)
			t.StopTheWorld(func() {
				vm.status = crashStatus
				vm.finish()
				vm.abort()
			})
		}
		t.ReleaseTo(mark)
	}
}

// ErrDynamicAgentsDisabled is LoadAgent's answer under -XX:-EnableDynamicAgentLoading, in java's words.
var ErrDynamicAgentsDisabled = errors.New("Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.")

// LoadAgent runs the agentmain of a JAR, on a thread that has a Thread object and is in Java state.
//
// The error is [ErrDynamicAgentsDisabled], or wraps [instrument.ErrBadJar] or [instrument.ErrNotOnClassPath],
// or else is the exception that the agent failed with. All but the first have been printed on standard error.
func (vm *VM) LoadAgent(t *java.Env, agent config.Agent) error {
	allowed := vm.config.Flags["EnableDynamicAgentLoading"]
	if allowed == "false" {
		return ErrDynamicAgentsDisabled
	}
	m, err := instrument.ReadManifest(agent, instrument.ByAttaching)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return err
	}
	m.Expected = allowed == "true"
	if err = vm.agents.Start(t, m); err != nil {
		vm.describeException(t, err)
		fmt.Fprintln(os.Stderr, "Agent failed to start!")
	}
	return err
}

// An agentHost is the VM as agents see it. It implements [instrument.VM].
type agentHost struct {
	boot   *BootSource
	folder *classFolder // May be nil.
}

func (h agentHost) AppendToBootPath(path string) { h.boot.Append(path) }

func (h agentHost) Transformed(d *loader.Draft) {
	if h.folder != nil {
		h.folder.add(cmp.Or(d.Name, "unnamed"), d.Data)
	}
}

// A prefixBinder also binds the native methods that agents have renamed.
type prefixBinder struct {
	interp.Binder
	agents *instrument.Agents
}

func (b prefixBinder) Native(m *class.Method) java.Native {
	if m.Version.Altered {
		if wrapper := b.agents.Wrapper(m); wrapper != nil {
			return b.Binder.Native(wrapper)
		}
	}
	return b.Binder.Native(m)
}
