package vm

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"gojava/internal/attach"
	"gojava/internal/config"
	"gojava/internal/diagnostic"
	"gojava/internal/java"
	"gojava/internal/natives/instrument"
	"gojava/internal/sys"
	"gojava/internal/sys/accounts"
)

// openToTools lets jps find the VM, and jcmd attach. It runs beside the main thread, which does not wait for it.
func (vm *VM) openToTools() {
	c := &vm.config
	if !c.Attach.Disabled {
		_ = vm.endpoint.RemoveStaleSocket()               // That fails for another user's, which the tool then reports.
		if c.Attach.ListenAtOnce || c.ReduceSignalUsage { // With -Xrs, a tool's SIGQUIT would end the process.
			vm.listenToTools()
		}
	}
	if c.Attach.NoPerfData {
		return
	}
	if user, _ := accounts.Users.ByID(os.Geteuid()); user.Name != "" {
		_ = vm.endpoint.Publish(user.Name, vm.counters()) // As under java, a /tmp that is full or read-only only hides the VM from jps.
	}
}

func (vm *VM) listenToTools() {
	if err := vm.endpoint.Listen(); err != nil {
		vm.Warn(fmt.Sprintf("gojava: warning: tools cannot attach: %v\n", err))
	}
}

// closeToTools removes the files. It must precede every end of the process.
func (vm *VM) closeToTools() {
	if err := vm.endpoint.Close(); err != nil {
		vm.Warn(fmt.Sprintf("gojava: warning: %v\n", err))
	}
}

// counters returns what jps and the Attach API read of a VM.
func (vm *VM) counters() []attach.Counter {
	c := &vm.config
	command, _ := c.Properties.Get("sun.java.command")
	attachable := "1"
	if c.Attach.Disabled {
		attachable = "0"
	}
	counters := []attach.Counter{
		{Name: "sun.rt.javaCommand", Text: command},
		{Name: "java.rt.vmArgs", Text: strings.Join(c.VMOptions, " ")},
		{Name: "java.rt.vmFlags"},
		{Name: "sun.rt.jvmCapabilities", Text: attachable + strings.Repeat("0", 63)},
		{Name: "java.property.java.version", Text: c.JDK.Version},
	}
	for _, p := range vm.host.Properties {
		if strings.HasPrefix(p.Name, "java.vm.") || p.Name == "java.home" || p.Name == "java.class.path" {
			counters = append(counters, attach.Counter{Name: "java.property." + p.Name, Text: p.Value})
		}
	}
	return counters
}

// answerQuit answers SIGQUIT. Unless a tool has sent it in order to attach, it asks for a thread dump,
// which needs no Java thread and so works when the program is stuck.
func (vm *VM) answerQuit(sys.Signal) {
	if !vm.config.Attach.Disabled && vm.endpoint.IsRequested() {
		vm.listenToTools()
		return
	}
	var text string
	vm.threads.Registry.StopTheWorld(func() { text = vm.host.Commands.ThreadDump(nil) })
	_, _ = io.WriteString(vm.output(), text) // There is nowhere else to tell of it.
}

// serveTool runs each request on a thread of its own, so that one which hangs holds up no other.
func (vm *VM) serveTool(request attach.Request) (text string, err error) {
	<-vm.booted
	t, err := vm.threads.New(0)
	if err != nil {
		return "", err
	}
	t.Guard(func() {
		t.Enter()
		adopt := func() error { return t.Attach(vm.threads.SystemGroup, "Attach Listener", true) }
		text, err = vm.host.Commands.Serve(diagnostic.Caller{Env: &t.Env, Adopt: adopt}, request)
		if vm.threads.Of(t.Self) != nil {
			t.End(nil)
		}
		t.Exit()
	})
	return text, err
}

// AttachAgent implements [diagnostic.VM].
func (vm *VM) AttachAgent(t *java.Env, agent config.Agent) (status int, err error) {
	const badJar, notOnClassPath, failedToStart = 100, 101, 102
	switch err := vm.LoadAgent(t, agent); {
	case err == nil:
		return 0, nil
	case errors.Is(err, ErrDynamicAgentsDisabled):
		return 0, err
	case errors.Is(err, instrument.ErrBadJar):
		return badJar, nil
	case errors.Is(err, instrument.ErrNotOnClassPath):
		return notOnClassPath, nil
	}
	return failedToStart, nil
}

// startManagementAgent starts the JMX agent if the options ask for it. The agent prints why it fails.
func (vm *VM) startManagementAgent(t *java.Env) error {
	if !vm.config.ManagementAgent {
		return nil
	}
	defer t.ReleaseTo(t.Mark())
	agent := vm.config.JDK.Release.ManagementAgentClass()
	if _, err := t.InitializedClass(agent); err != nil {
		return err
	}
	if _, err := t.CallStatic(agent, "startAgent()V"); err != nil {
		return errReported
	}
	return nil
}
