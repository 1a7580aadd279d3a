package vm

import (
	"fmt"
	"os"

	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/interp"
	"gojava/internal/intrinsic"
	"gojava/internal/jit"
	"gojava/internal/thread"
)

// ExecutionInThisBuild returns the mode that asking for e gives.
func ExecutionInThisBuild(e config.Execution) config.Execution {
	if !jit.Supported {
		return config.Interpreted
	}
	return e
}

// startCompiler returns nil if all is to be interpreted. It does so too if the compiler cannot start,
// as the interpreter runs the same programs.
func (vm *VM) startCompiler(registry *thread.Registry, intrinsics *intrinsic.Table) interp.Compiler {
	c := &vm.config
	if c.Execution == config.Interpreted {
		return nil
	}
	options := compilerOptions(c)
	options.Log = vm.output()
	if vm.host.Processors > 1 {
		options.Background, options.SharesProcessor = registry, vm.host.Processors == 2
	}
	compiler, err := jit.New(vm.loading.Classes, intrinsics, options)
	if err != nil {
		c.Execution = config.Interpreted
		if c.PrintCompilation {
			fmt.Fprintf(os.Stdout, "gojava interprets everything: %v\n", err)
		}
		return nil
	}
	vm.compiler = compiler
	return compiler
}

func compilerOptions(c *config.Config) jit.Options {
	commands := &c.Compiler
	filter := func(test func(className, name, descriptor string) bool) jit.Filter {
		return func(m *class.Method) bool { return test(m.Class.Name, m.Name, m.Descriptor) }
	}
	return jit.Options{
		Eager:            c.Execution == config.Compiled || commands.OptimizeAtOnce,
		BaselineOnly:     commands.BaselineOnly,
		OptimizeAtOnce:   commands.OptimizeAtOnce,
		DeoptimizeRandom: commands.DeoptimizeRandom,
		Excluded:         filter(commands.Excludes),
		NotInlined:       filter(commands.ForbidsInlining),
		PrintUnits:       c.PrintCompilation,
		PrintIR:          func(*class.Method) bool { return commands.PrintIR },
		PrintSSA: func(m *class.Method) bool { // Listings are long, so they are only for the methods that are named.
			return commands.PrintIR && commands.PrintsAssembly(m.Class.Name, m.Name, m.Descriptor)
		},
		PrintAssembly: filter(commands.PrintsAssembly),
	}
}
