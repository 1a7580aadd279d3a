package vm

import (
	"gojava/internal/heap"
	"gojava/internal/java"
)

// answer has LauncherHelper print what was asked for. It exits if a module is not found.
func (vm *VM) answer(t *java.Env) (err error) {
	inquiry := &vm.config.Inquiry
	if inquiry.ShowSettings != "" {
		err = vm.showSettings(t)
	}
	switch {
	case err != nil:
	case inquiry.ListModules:
		_, err = t.CallStatic(launcherHelper, "listModules()V")
	case inquiry.DescribeModule != "":
		var name heap.Ref
		if name, err = vm.host.PathString(t, inquiry.DescribeModule); err == nil {
			_, err = t.CallStatic(launcherHelper, "describeModule(Ljava/lang/String;)V", name.Value())
		}
	}
	return err
}

func (vm *VM) showSettings(t *java.Env) error {
	c := &vm.config
	option, err := t.NewString(c.Inquiry.ShowSettings)
	if err != nil {
		return err
	}
	toStderr := heap.Bool(true)
	stack := c.StackSize
	if c.JDK.Release.ShowsDefaultStackSize() && stack == 0 {
		stack = defaultStackSize
	}
	method := "showSettings(ZLjava/lang/String;JJJ)V"
	args := []heap.Value{toStderr, option.Value(), heap.Long(int64(c.InitialHeap)), heap.Long(int64(c.MaxHeap)), heap.Long(int64(stack))}
	if !c.JDK.Modular() {
		isServer := heap.Bool(true)
		method, args = "showSettings(ZLjava/lang/String;JJJZ)V", append(args, isServer)
	}
	_, err = t.CallStatic(launcherHelper, method, args...)
	return err
}
