package callsite

import (
	"strings"
	"testing"

	"gojava/internal/class"
	cf "gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
	"gojava/internal/interp/interptest"
	"gojava/internal/loader"
	"gojava/internal/loader/loadertest"
)

const (
	lookupAndName = "(Ljava/lang/invoke/MethodHandles$Lookup;" + stringType + methodTypeType
	toCallSite    = ")Ljava/lang/invoke/CallSite;"
)

// link links a call site in a class of the bootstrap loader, for which the library's bootstrap method need not exist.
func link(t *testing.T, vm *interptest.VM, caller *writer.Class, name, descriptor string, bootstrap int) *class.CallSite {
	t.Helper()
	install(t, vm, loadertest.Declare(t, "class java/lang/System")) // It has no SecurityManager.
	constant := caller.Pool.Dynamic(cf.TagInvokeDynamic, bootstrap, name, descriptor)
	site, err := NewLinker(21).Link(&vm.Env, install(t, vm, caller).Current, constant)
	loadertest.Must(t, err)
	return site
}

func install(t *testing.T, vm *interptest.VM, file *writer.Class) *class.Class {
	t.Helper()
	c, err := vm.Define(vm.Classes.Boot, loader.Definition{Data: classtest.Bytes(t, file)})
	loadertest.Must(t, err)
	return c
}

func staticHandle(p *writer.Pool, className, name, descriptor string) cf.Index {
	return p.MethodHandle(cf.RefInvokeStatic, p.Member(cf.TagMethodref, className, name, descriptor))
}

func call(t *testing.T, vm *interptest.VM, site *class.CallSite, args ...heap.Value) heap.Value {
	t.Helper()
	if site.Appendix != heap.Null {
		args = append(args, site.Appendix.Value())
	}
	result, err := vm.Run(site.Code, args...)
	loadertest.Must(t, err)
	return result
}

func TestConcatenation(t *testing.T) {
	for _, tt := range []struct {
		rule, recipe, parameters string // In a recipe, $ is an argument and # a constant.
		constants                []string
		args                     []heap.Value
		want                     string // Empty if the site is left to the library.
	}{
		{"literals surround the arguments", "a$b$c", "IJ", nil, []heap.Value{heap.Int(-1), heap.Long(1 << 40)}, "a-1b1099511627776c"},
		{"a null string has a text", "$$", stringType + "Z", nil, []heap.Value{heap.Null.Value(), heap.Bool(true)}, "nulltrue"},
		{"a wide character widens the rest", "$=$", "CB", nil, []heap.Value{heap.Int('π'), heap.Int(3)}, "π=3"},
		{"constants come in order", "#$#", "I", []string{"<", ">"}, []heap.Value{heap.Int(7)}, "<7>"},
		{"the library refuses a missing argument", "$$", "I", nil, nil, ""},
		{"and a missing constant", "#$", "I", nil, nil, ""},
		{"and a spare one", "$", "I", []string{"spare"}, nil, ""},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm, caller := interptest.New(t), loadertest.Declare(t, "class Caller")
			arguments := []cf.Index{caller.Pool.String(strings.NewReplacer("$", "\x01", "#", "\x02").Replace(tt.recipe))}
			for _, constant := range tt.constants {
				arguments = append(arguments, caller.Pool.String(constant))
			}
			factory := staticHandle(&caller.Pool, "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
				lookupAndName+stringType+"["+objectType+toCallSite)
			got := ""
			if site := link(t, vm, caller, "concat", "("+tt.parameters+")"+stringType, caller.Bootstrap(factory, arguments...)); site != nil {
				got = vm.GoString(call(t, vm, site, tt.args...).Ref())
			}
			if got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestTypeSwitch(t *testing.T) {
	vm, caller := interptest.New(t), loadertest.Declare(t, "class Caller")
	install(t, vm, loadertest.Declare(t, "public class java/util/Objects | public static checkIndex (II)I = iload_0, ireturn"))
	factory := staticHandle(&caller.Pool, "java/lang/runtime/SwitchBootstraps", "typeSwitch", lookupAndName+"["+objectType+toCallSite)
	labels := []cf.Index{caller.Pool.Class("java/lang/Error"), caller.Pool.Class(stringClass), caller.Pool.Class("[I"), caller.Pool.Class(stringClass)}
	site := link(t, vm, caller, "typeSwitch", "("+objectType+"I)I", caller.Bootstrap(factory, labels...))
	text, err := vm.NewString("text")
	loadertest.Must(t, err)
	for _, tt := range []struct {
		rule        string
		selector    heap.Ref
		start, want int32
	}{
		{"null has no label", heap.Null, 0, -1},
		{"the first label that matches wins", text, 0, 1},
		{"the start counts", text, 1, 1},
		{"those before it do not", text, 2, 3},
		{"past the last is the default", text, 4, 4},
		{"so is no match", vm.Classes.Known.Object.Mirror, 0, 4},
	} {
		if got := call(t, vm, site, tt.selector.Value(), heap.Int(tt.start)).Int(); got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.rule, got, tt.want)
		}
	}
}

func TestLambdas(t *testing.T) {
	const caller = "class Caller | private static less (II)I = iload_0, iload_1, isub, ireturn" +
		" | private static twice (J)J = lload_0, lload_0, ladd, lreturn | private own (I)J = lconst_0, lreturn"
	for _, tt := range []struct {
		rule, site, target, descriptor string
		captured                       []heap.Value
		want                           int64 // For the argument 3, or 0 if the site is left to the library.
	}{
		{"captured values come first, and the result is widened", "(I)LFunction;", "less", "(II)I", []heap.Value{heap.Int(1)}, -2},
		{"an argument is widened", "()LFunction;", "twice", "(J)J", nil, 6},
		{"the library refuses too few values", "()LFunction;", "less", "(II)I", nil, 0},
		{"and a captured value of another type", "(S)LFunction;", "less", "(II)I", nil, 0},
		{"and a class in place of an interface", "()LCaller;", "twice", "(J)J", nil, 0},
		{"and a method that is not static", "()LFunction;", "own", "(I)J", nil, 0},
		{"and one that does not exist", "()LFunction;", "absent", "(I)J", nil, 0},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			vm, file := interptest.New(t), loadertest.Declare(t, caller)
			install(t, vm, loadertest.Declare(t, "public interface Function | public abstract apply (I)J"))
			factory := staticHandle(&file.Pool, "java/lang/invoke/LambdaMetafactory", "metafactory",
				lookupAndName+methodTypeType+handleType+methodTypeType+toCallSite)
			apply := file.Pool.MethodType("(I)J")
			site := link(t, vm, file, "apply", tt.site, file.Bootstrap(factory, apply, staticHandle(&file.Pool, "Caller", tt.target, tt.descriptor), apply))
			if (site == nil) != (tt.want == 0) {
				t.Fatalf("the site is %v", site)
			}
			if site == nil {
				return
			}
			lambda := call(t, vm, site, tt.captured...).Ref()
			if got, err := vm.CallVirtual(lambda, "apply(I)J", heap.Int(3)); err != nil || got.Long() != tt.want {
				t.Errorf("apply(3) = %d, %v; want %d", got.Long(), err, tt.want)
			}
			if isShared := lambda == call(t, vm, site, tt.captured...).Ref(); isShared != (tt.captured == nil) {
				t.Errorf("that the site has one instance is %v", isShared)
			}
		})
	}
}
