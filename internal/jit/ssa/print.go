package ssa

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gojava/internal/classfile"
)

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// String returns how the value is written as an argument.
func (v *Value) String() string {
	if v.Op != Const {
		return fmt.Sprintf("v%d", v.ID)
	}
	switch {
	case v.Type == Float:
		return fmt.Sprintf("%gf", math.Float32frombits(uint32(v.Aux)))
	case v.Type == Double:
		return fmt.Sprintf("%gd", math.Float64frombits(uint64(v.Aux)))
	case v.Type != Ref:
		return fmt.Sprint(v.Aux)
	case v.Aux == 0:
		return "null"
	}
	return fmt.Sprintf("%s@%x", v.Facts.Class, v.Aux)
}

// Describe returns the value's line of a listing.
func (v *Value) Describe() string {
	var out strings.Builder
	word := func(present bool, text any) {
		if present {
			fmt.Fprint(&out, " ", text)
		}
	}
	fmt.Fprintf(&out, "%s = %s", v, v.Op)
	word(v.Type != Void, v.Type)
	word(v.Negated, "not")
	word(v.Test != Invalid, v.Test)
	for _, arg := range v.Args {
		word(true, arg)
	}
	word(v.Aux != 0 || v.Op == Param, v.Aux)
	word(v.Class != nil, v.Class)
	word(v.Field != nil, v.Field)
	word(v.Field == nil && v.Kind != 0, string(rune(v.Kind)))
	if v.Code != nil {
		word(true, v.Code.Method.Class.String()+"::"+classfile.ToUTF8(v.Code.Method.Name))
	}
	word(v.Kernel != nil, v.Kernel)
	word(v.Ordered, "ordered")
	word(v.ChecksNull, "checks null")
	word(v.Op == If, fmt.Sprintf("p=%.3f", v.Probability))
	word(v.Op == Pi && v.Facts.NonNull, "nonnull")
	word(v.Op == Pi && v.Facts.Exact, "exactly")
	word(v.Op == Pi && v.Facts.Class != nil, v.Facts.Class)
	word(v.Reason != 0, "("+v.Reason.String()+")")
	word(v.State != nil, v.State)
	return out.String()
}

func (s *State) String() string {
	var out strings.Builder
	var seen []*Value
	var write func(*Value)
	write = func(v *Value) {
		out.WriteString(v.String())
		if v.Op != Virtual || slices.Contains(seen, v) {
			return
		}
		seen = append(seen, v)
		fmt.Fprintf(&out, ":%s(", v.Class)
		for _, field := range v.Args {
			out.WriteByte(' ')
			write(field)
		}
		out.WriteString(" )")
	}
	for ; s != nil; s = s.Caller {
		m := s.Scope.Code.Method
		fmt.Fprintf(&out, " { %s::%s %s:", m.Class, classfile.ToUTF8(m.Name), s.Scope.Code.Info[s.Index].BCI)
		for r, v := range s.Values {
			if v != nil {
				fmt.Fprintf(&out, " r%d=", r)
				write(v)
			}
		}
		out.WriteString(" }")
	}
	return out.String()
}

// String returns a listing.
func (f *Func) String() string {
	var out strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&out, "%s: from %v, frequency %.3g\n", b, b.Preds, b.Frequency)
		for _, v := range b.Values {
			fmt.Fprintf(&out, "    %s", v.Describe())
			if v.Op.IsTerminator() && len(b.Succs) > 0 {
				fmt.Fprintf(&out, " -> %v", b.Succs)
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}
