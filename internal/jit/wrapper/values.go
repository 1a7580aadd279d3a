package wrapper

import (
	"slices"

	"gojava/internal/class/ccall"
	"gojava/internal/classfile"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// argumentReg and resultReg follow the System V ABI, §3.2.3.
func argumentReg(at ccall.Location) x.Reg {
	if at.Area == ccall.FloatRegister {
		return x.X0 + x.Reg(at.Index)
	}
	return [...]x.Reg{x.DI, x.SI, x.DX, x.CX, x.R8, x.R9}[at.Index]
}

func resultReg(at ccall.Location) x.Reg {
	if at.Area == ccall.FloatRegister {
		return x.X0 + x.Reg(at.Index)
	}
	return [...]x.Reg{x.AX, x.DX}[at.Index]
}

// passArguments loads the function and its arguments, on C's stack, for the Code in AX.
func (g *generator) passArguments() {
	if g.StackWords > 0 {
		g.Imm(x.Sub, x.W64, x.R(x.SP), int32(8*g.StackWords+15)&^15)
	}
	if g.IsJNI {
		g.Move(x.SI, x.At(x.AX, abi.NativeMethod))
		g.Move(functionReg, x.At(x.SI, abi.NativeFunction))
		g.Do(x.Test, x.W64, functionReg, x.R(functionReg))
		g.stopIf(x.Equal, abi.WholeCall) // UnregisterNatives has unbound it.
		g.Move(x.DI, x.InContext(abi.WrapperEnv))
		if g.code.Method.IsStatic() {
			g.mirrorOf(x.SI)
			g.toHandle(x.SI)
		}
	}
	for i, at := range g.Arguments {
		switch at.Area {
		case ccall.IntegerRegister:
			g.load(argumentReg(at), i)
		case ccall.FloatRegister:
			g.Do(x.LoadSSE, widthOf(g.Parameters[i]), argumentReg(at), home(i))
		case ccall.StackBytes:
			g.load(x.AX, i)
			g.Put(x.W64, x.At(x.SP, int32(at.Index)), x.AX)
		case ccall.TargetAddress:
			g.load(functionReg, i)
		}
	}
}

func widthOf(kind classfile.Kind) x.Width {
	if kind == classfile.Long || kind == classfile.Double {
		return x.W64
	}
	return x.W32
}

// load puts a parameter in a general register, as C takes it.
func (g *generator) load(r x.Reg, parameter int) {
	switch kind := g.Parameters[parameter]; {
	case kind == classfile.Reference:
		null := g.NewLabel()
		g.Do(x.Load, x.W32, r, home(parameter))
		g.Do(x.Test, x.W32, r, x.R(r))
		g.JumpIf(x.Equal, null)
		if g.IsJNI {
			g.toHandle(r)
			g.Bind(null)
		} else { // The base of a segment, which its offset follows.
			g.Do(x.Lea, x.W64, r, addressOf(r))
			g.Bind(null)
			g.Do(x.Add, x.W64, r, home(parameter+1))
		}
	case widthOf(kind) == x.W64:
		g.Move(r, home(parameter))
	default:
		g.Do(x.SignExtend32, x.W64, r, home(parameter))
	}
}

// toHandle turns a reference that is not null, and that the frame keeps alive, into a jobject.
func (g *generator) toHandle(r x.Reg) {
	g.Shift(x.Shl, x.W64, r, ccall.HandleShift)
	g.Imm(x.Or, x.W64, x.R(r), ccall.LocalKind)
}

func (g *generator) returnsHandle() bool { return g.Result == classfile.Reference }

// parameterAt returns the parameter that is in an area, or -1.
func (g *generator) parameterAt(area ccall.Area) int {
	return slices.IndexFunc(g.Arguments, func(at ccall.Location) bool { return at.Area == area })
}

// takeResults stores errno and the results where the plan says, and leaves the method's own in AX.
func (g *generator) takeResults() {
	if state := g.parameterAt(ccall.CapturedState); state >= 0 {
		g.Move(x.CX, x.InContext(abi.WrapperErrno))
		g.Do(x.Load, x.W32, x.CX, x.At(x.CX, 0))
		g.load(scratchReg, state)
		g.Put(x.W32, x.At(scratchReg, 0), x.CX)
	}
	switch len(g.Results) {
	case 0:
	case 1:
		g.Move(x.AX, x.R(resultReg(g.Results[0])))
		g.narrow()
	default:
		g.load(scratchReg, g.parameterAt(ccall.ReturnBuffer))
		offset := 0
		for _, at := range g.Results {
			g.Put(x.W64, x.At(scratchReg, int32(offset)), resultReg(at))
			offset += at.Size()
		}
	}
}

// narrow makes a value of the result in AX, in which C leaves anything beyond the bits of the type.
func (g *generator) narrow() {
	result := x.R(x.AX)
	switch g.Result {
	case classfile.Reference:
		g.Shift(x.Shr, x.W64, x.AX, ccall.HandleShift)
	case classfile.Boolean:
		g.Do(x.Test, x.W8, x.AX, result)
		g.Set(x.NotEqual, x.AX)
		g.Do(x.ZeroExtend8, x.W32, x.AX, result)
	case classfile.Byte:
		g.Do(x.SignExtend8, x.W32, x.AX, result)
	case classfile.Char:
		g.Do(x.ZeroExtend16, x.W32, x.AX, result)
	case classfile.Short:
		g.Do(x.SignExtend16, x.W32, x.AX, result)
	case classfile.Int, classfile.Float:
		g.Do(x.Load, x.W32, x.AX, result)
	}
}
