package ssa

import (
	"fmt"
	"strings"

	"gojava/internal/classfile"
)

// A Kernel is the body of a VectorLoop. Its vectors exist only within that one instruction, so none is ever
// spilled or in a state. For a[i] += k, on ints in 32 bytes:
//
//	Lanes 8
//	Setup   x0 = Param 2               k in every lane
//	Body    x1 = LoadElement 1         at the address that argument 1 is
//	        x1 = Add x1 x0
//	        StoreElement 1 x1
type Kernel struct {
	// Lanes is how many turns the Body does at once. What is left over it does with half as many, and so on down
	// to FewestLanes. Both are powers of two, and at least 4.
	Lanes, FewestLanes int
	Descends           bool // Each turn accesses the element before that of the last.
	Registers          int  // How many the steps use.

	Setup, Body []Step
	// Reduce combines the lanes of its X, with its Op, into the result. Its Op is Invalid if there is none.
	Reduce Step
}

// The limits of a VectorLoop, which any processor's registers must allow for.
const (
	MostVectors           = 11
	MostIntegerArguments  = 8
	MostFloatingArguments = 3
)

// A Vector is the number of one of a kernel's registers.
type Vector uint8

// A Step is an op on every lane: To = X op Y. The ops mean what they do for a Value, but for these:
//
//	Const               Aux, in every lane.
//	Param               The Argument, in every lane.
//	Phi                 Aux times the number of the lane's turn, from 0.
//	LoadElement         Elements of a Kind, from Aux elements beyond the address that the Argument is.
//	StoreElement        Stores X there.
//	Shl, Shr, Ushr      X by Aux, which is not masked.
//	Convert             X, whose elements are of a Kind.
//	Eq, Lt              Of integers: all ones or all zeros.
//	Select              Y where X is all ones, else Z.
//
// Of integers, Min, Max and Abs need lanes of 4 bytes, Mul and Shr of 2 or 4, and the other shifts of 2 or more.
// Convert goes from an int to any type, from a long to an int, and between float and double.
type Step struct {
	Op          Op
	Type        Type
	Shift       uint8 // A lane has 1 << Shift bytes. It may have only the low bytes of an int.
	Kind        classfile.Kind
	To, X, Y, Z Vector
	Argument    int
	Aux         int64
}

func (k *Kernel) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%d lanes:", k.Lanes)
	for _, s := range k.Body {
		fmt.Fprint(&out, " ", s.Op)
	}
	return out.String()
}
