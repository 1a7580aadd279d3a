package vm

import (
	"errors"
	"fmt"
	"os"
	"time"

	"gojava/internal/classfile"
	"gojava/internal/interp"
	"gojava/internal/vm/profile"
)

const samplingPeriod = 5 * time.Millisecond

// startSampling is --cpuprofile. Every period it stops the world and charges the time since the
// last stop to each thread that was running, at the place where that thread polled.
func (vm *VM) startSampling(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("--cpuprofile: %w", err)
	}
	var samples profile.Profile // Used only while the world is stopped.
	vm.atHalt = append(vm.atHalt, func() {
		if err := errors.Join(samples.Write(file, time.Since(vm.host.Started)), file.Close()); err != nil {
			fmt.Fprintf(os.Stderr, "gojava: --cpuprofile: %v\n", err)
		}
	})
	go func() {
		last := time.Now()
		for range time.Tick(samplingPeriod) {
			vm.machine.Registry.StopTheWorld(func() {
				spent := time.Since(last)
				for _, t := range vm.machine.Threads() {
					if t.WasRunning() {
						samples.Add(stackOf(t), spent)
					}
				}
				last = time.Now()
			})
		}
	}()
	return nil
}

func stackOf(t *interp.Thread) (stack []profile.Frame) {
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
