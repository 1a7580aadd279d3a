package vm

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"gojava/internal/classfile"
	"gojava/internal/interp"
	"gojava/internal/java"
	"gojava/internal/output"
	"gojava/internal/vm/profile"
)

const samplingPeriod = 5 * time.Millisecond

// startSampling is --cpuprofile. Every period it stops the world and charges the time since the
// last stop to each thread that was running, at the place where that thread polled.
func (vm *VM) startSampling(file *output.File) {
	var samples profile.Profile // Used only while the world is stopped.
	vm.atHalt = append(vm.atHalt, func() {
		var content bytes.Buffer
		err := samples.Write(&content, time.Since(vm.host.Started))
		if err == nil {
			err = file.Replace(content.Bytes())
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "gojava:", err)
		}
	})
	go func() {
		last := time.Now()
		for range time.Tick(samplingPeriod) {
			vm.machine.Registry.StopTheWorld(func() {
				spent := time.Since(last)
				for _, t := range vm.threads.All() {
					if t.WasRunning() {
						samples.Add(stackOf(&t.Env), spent)
					}
				}
				last = time.Now()
			})
		}
	}()
}

func stackOf(t *java.Env) (stack []profile.Frame) {
	for frame := range t.Frames() {
		if m := frame.Method; !m.IsHidden() {
			stack = append(stack, profile.Frame{
				Method: m.Class.String() + "." + classfile.ToUTF8(m.Name), File: m.Class.File.SourceFile(), Line: frame.Line(),
			})
		}
		if len(stack) == interp.MaxTraceDepth {
			break
		}
	}
	return stack
}
