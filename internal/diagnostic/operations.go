package diagnostic

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"gojava/internal/attach"
	"gojava/internal/config/flags"
)

// Serve carries out a request of the attach protocol. The operations other than jcmd are older ways to
// the same commands, which jstack, jmap, jinfo and the Attach API use. An error is plain text.
func (c *Commands) Serve(caller Caller, r attach.Request) (string, error) {
	call := c.newCall(caller)
	if err := call.operate(r.Operation, r.Args); err != nil {
		return "", errors.New(call.String() + err.Error())
	}
	return call.String(), nil
}

func (c *call) operate(operation string, args [3]string) error {
	switch operation {
	case "jcmd":
		return c.runLines(args[0])
	case "properties":
		return c.properties("serializePropertiesToByteArray")
	case "agentProperties":
		return c.properties("serializeAgentPropertiesToByteArray")
	case "threaddump":
		return c.runCommand("Thread.print", fmt.Sprint("-l=", strings.Contains(args[0], "l")))
	case "datadump":
		return c.runCommand("JVMTI.data_dump")
	case "inspectheap":
		return c.inspectHeap(args[0], args[1])
	case "dumpheap":
		file, which, level := args[0], args[1], args[2]
		words := []string{"filename=" + file, fmt.Sprint("-all=", which == "-all")}
		if level != "" {
			words = append(words, "-gz="+level)
		}
		return c.runCommand("GC.heap_dump", words...)
	case "printflag":
		c.printFlag(args[0])
		return nil
	case "setflag":
		err := c.SetFlag(args[0], args[1], flags.Attach)
		if errors.Is(err, errNotWritable) {
			return fmt.Errorf("flag '%s' cannot be changed", args[0])
		}
		return err
	case "load":
		library, options := args[0], args[2]
		return c.loadLibrary(library, options)
	}
	return fmt.Errorf("Operation %s not recognized!", operation) //nolint:revive // HotSpot's words.
}

// inspectHeap is jmap -histo, which may name a new file for the output.
func (c *call) inspectHeap(which, path string) error {
	err := c.runCommand("GC.class_histogram", fmt.Sprint("-all=", which == "-all"))
	if err != nil || path == "" {
		return err
	}
	histogram := c.String()
	c.Reset()
	err = writeNewFile(path, func(file *os.File) error {
		_, err := io.WriteString(file, histogram)
		return err
	})
	if err == nil {
		c.line("Heap inspection file created: %s", path)
	}
	return err
}
