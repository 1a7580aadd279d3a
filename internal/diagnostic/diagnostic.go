// Package diagnostic has the commands that look into a running VM. jcmd, jstack, jmap and jinfo reach
// them through package attach, and JMX through the DiagnosticCommand bean.
//
// Their names, arguments and output follow HotSpot's where it has the command, as scripts and tools
// parse those. A command that only reads the VM allocates no object, so it works when the heap is full.
package diagnostic

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gojava/internal/config"
	"gojava/internal/config/flags"
	"gojava/internal/exec"
	"gojava/internal/inspect"
	"gojava/internal/java"
	"gojava/internal/throw"
)

// VM is what the commands need of the VM as a whole.
type VM interface {
	// StoppedHeap returns the heap, for as long as the world stays stopped.
	StoppedHeap() *inspect.Heap
	// Flags returns HotSpot's -XX flags with their present values.
	Flags() []flags.Setting
	// SetFlag changes a writable flag to a value that is of its type.
	SetFlag(s flags.Setting)
	// AttachAgent starts an agent. The status is that of Agent_OnAttach, which tools turn into exceptions.
	AttachAgent(t *java.Env, agent config.Agent) (status int, err error)
}

// An Explainer knows what is on the program's paths, and words the answers that depend on that.
type Explainer interface {
	// Why writes the answer to VM.why.
	Why(w io.Writer, facts *ClassFacts)
	// Sources returns a function that words a class's source as the user would, or as "" if that is no place.
	Sources() func(source string) string
}

// Commands are those of one VM.
type Commands struct {
	VM        VM
	Config    *config.Config
	Threads   *exec.Threads
	Started   time.Time
	Output    io.Writer // The VM's own, where SIGQUIT prints.
	Explainer Explainer
}

// A Command is one that jcmd can name.
type Command struct {
	Name, Description string
	Impact            string // On the program: Low, Medium or High, and why.
	Controls          bool   // It changes the VM, or writes a file.
	Parameters        []Parameter

	runsJava bool
	run      func(*call) error
}

// A Caller is the thread that commands run on. It is in Java state.
type Caller struct {
	*java.Env
	// Adopt gives the thread a Thread object before it first runs Java code. It is nil if there is one.
	Adopt func() error
}

// A call is one run of a command, and the text that it has produced.
type call struct {
	*Commands
	strings.Builder
	t     *java.Env
	adopt func() error
	args  arguments
}

func (c *Commands) newCall(caller Caller) *call {
	return &call{Commands: c, t: caller.Env, adopt: caller.Adopt}
}

func (c *call) line(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// enterJava must precede any Java code.
func (c *call) enterJava() error {
	adopt := c.adopt
	if adopt == nil {
		return nil
	}
	c.adopt = nil
	return adopt()
}

// All returns the commands in the order of their names.
func (c *Commands) All() []Command {
	all := slices.Concat(vmCommands(), flagCommands(), c.threadCommands(), heapCommands(), loaderCommands(), c.agentCommands())
	all = append(all, Command{
		Name: "help", Description: "List the commands, or describe one.", Impact: "Low", run: (*call).help,
		Parameters: []Parameter{
			{Name: "command name", Description: "The command to describe", Type: Text},
			{Name: "-all", Description: "Describe every command", Type: Boolean, IsOption: true},
		},
	})
	slices.SortFunc(all, func(a, b Command) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Find returns the command of a name.
func (c *Commands) Find(name string) (Command, bool) {
	for _, command := range c.All() {
		if command.Name == name {
			return command, true
		}
	}
	return Command{}, false
}

// Run runs command lines, such as "Thread.print -l", and returns their output. An error is a Java exception.
func (c *Commands) Run(caller Caller, lines string) (string, error) {
	call := c.newCall(caller)
	err := call.runLines(lines)
	return call.String(), err
}

func (c *call) runLines(lines string) error {
	for line := range strings.Lines(lines) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		words, err := split(line)
		if err == nil && len(words) > 0 {
			err = c.runCommand(words[0], words[1:]...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *call) runCommand(name string, words ...string) (err error) {
	command, known := c.Find(name)
	switch {
	case !known:
		return illegal("Unknown diagnostic command")
	case len(words) == 1 && slices.Contains([]string{"-h", "-help", "--help"}, words[0]):
		c.describe(command)
		return nil
	}
	c.args, err = parse(command.Parameters, words)
	if err == nil && command.runsJava {
		err = c.enterJava()
	}
	if err != nil {
		return err
	}
	return command.run(c)
}

func illegal(format string, args ...any) error {
	return throw.New(throw.IllegalArgumentException, fmt.Sprintf(format, args...))
}

// asException turns a failure of the system, or nil, into what Java code can catch.
func asException(err error) error {
	if err == nil {
		return nil
	}
	return throw.New(throw.InternalError, err.Error())
}
