package diagnostic

import (
	"fmt"
	"io"
	"time"

	"gojava/internal/config"
	"gojava/internal/exec/dump"
	"gojava/internal/heap"
	"gojava/internal/inspect"
)

func (c *Commands) threadCommands() []Command {
	commands := []Command{
		{
			Name: "Thread.print", Description: "Print every thread's stack and locks, and any deadlocks.",
			Impact: "Medium: Depends on the number of threads, and with -l on the size of the heap.", run: (*call).printThreads,
			Parameters: []Parameter{
				switchOption("-l", "List the locks of java.util.concurrent that each thread holds"),
				switchOption("-e", "Accepted, and adds nothing"),
			},
		},
		{
			Name: "JVMTI.data_dump", Description: "Print a thread dump on the program's own output, as SIGQUIT does.",
			Impact: "Medium: Depends on the number of threads.", run: (*call).printThreadsOnOutput,
		},
	}
	if c.Config.JDK.Release.DumpsThreadsToFile() {
		commands = append(commands, Command{
			Name: "Thread.dump_to_file", Description: "Have the library write the stacks of all threads to a file.",
			Impact: "Medium: Depends on the number of threads.", Controls: true, runsJava: true, run: (*call).dumpThreadsToFile,
			Parameters: []Parameter{
				{Name: "filepath", Description: "The file, in which %p stands for the process's ID", Type: Text, Mandatory: true},
				switchOption("-overwrite", "Replace a file that exists"),
				{Name: "-format", Description: "plain or json", Type: Text, Default: "plain", IsOption: true},
			},
		})
	}
	return commands
}

// ThreadDump returns every thread's stack and locks. The world must be stopped. See [dump.Text] for the synchronizers.
func (c *Commands) ThreadDump(synchronizers map[heap.Ref][]heap.Ref) string {
	return fmt.Sprintf("%s\nFull thread dump gojava (%s %v):\n\n%s", time.Now().Format(time.DateTime), config.Version, c.Config.Execution,
		dump.Text(c.Threads, c.VM.StoppedHeap().Classes, synchronizers))
}

func (c *call) printThreads() (err error) {
	c.t.StopTheWorld(func() {
		var owned map[heap.Ref][]heap.Ref
		if c.args.on("-l") {
			owned, err = ownedSynchronizers(c.VM.StoppedHeap())
		}
		c.WriteString(c.ThreadDump(owned))
	})
	return asException(err)
}

// ownedSynchronizers searches the heap, as nothing leads from a thread to the locks that it holds.
func ownedSynchronizers(h *inspect.Heap) (map[heap.Ref][]heap.Ref, error) {
	walk, err := h.Walk(inspect.Filter{})
	if err != nil {
		return nil, err
	}
	owned := map[heap.Ref][]heap.Ref{}
	for ref := range walk.Objects() {
		if owner := dump.SynchronizerOwner(h.Classes, ref); owner != heap.Null {
			owned[owner] = append(owned[owner], ref)
		}
	}
	return owned, walk.Close()
}

func (c *call) printThreadsOnOutput() (err error) {
	var text string
	c.t.StopTheWorld(func() { text = c.ThreadDump(nil) })
	c.t.Blocking(func() { _, err = io.WriteString(c.Output, text) })
	return asException(err)
}

func (c *call) dumpThreadsToFile() error {
	method := "dumpThreads"
	if c.args["-format"] == "json" {
		method = "dumpThreadsToJson"
	}
	path, err := c.t.NewString(WithPID(c.args["filepath"]))
	if err != nil {
		return err
	}
	reply, err := c.t.CallStatic("jdk/internal/vm/ThreadDumper", method+"(Ljava/lang/String;Z)[B", path.Value(), heap.Bool(c.args.on("-overwrite")))
	if err == nil {
		c.Write(c.t.Heap.Bytes(reply.Ref()))
	}
	return err
}
