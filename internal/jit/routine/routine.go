package routine

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/intrinsic"
	"gojava/internal/jit/abi"
	x "gojava/internal/jit/amd64"
)

// A Target is where a routine goes.
type Target struct {
	Assembler *x.Assembler // It has no code yet.
	Features  x.Features
	// MayFault is called before each instruction that uses an address which Unsafe was given. After a fault
	// there, the method must be run from its start.
	MayFault func()
}

// Emit writes the routine of a method's row, and reports whether there is one for this processor and
// library. The calls that it declines fall through its end, with their Code in AX again. They are for
// the method's own code, and not for the row's Body.
func Emit(target Target, code *class.Code, row *intrinsic.Row) bool {
	m := code.Method
	b := &builder{
		Assembler: target.Assembler, features: target.Features, mayFault: target.MayFault,
		known: &m.Class.Universe().Known, code: code, method: m, parameters: slices.Collect(classfile.Parameters(m.Descriptor)),
	}
	if !m.IsStatic() {
		b.parameters = slices.Insert(b.parameters, 0, m.Class.Descriptor())
	}
	b.decline, b.ownCode = b.NewLabel(), b.NewLabel()
	b.whenK(x.BudgetReg, x.Less, 0, b.aside(b.interpret)) // The runner polls, and calls again.
	emitterOf(row.ID)(b)
	b.Bind(b.decline)
	switch {
	case row.Leaf != nil:
		b.callLeaf(row)
	case row.Body != nil:
		b.loadCode()
		b.interpret()
	}
	b.Bind(b.ownCode)
	b.loadCode()
	if b.unfit {
		b.Reset()
	}
	return !b.unfit
}

// A builder writes one routine.
type builder struct {
	*x.Assembler
	features x.Features
	mayFault func()
	known    *class.Known

	code       *class.Code
	method     *class.Method
	parameters []string // The descriptors of the arguments, the receiver's included.

	decline x.Label
	ownCode x.Label // Declines a call that is not for the row's Go function either.
	unfit   bool    // The processor or the library lacks something, so the code is to be dropped.
}

func emitterOf(id intrinsic.ID) func(*builder) {
	return map[intrinsic.ID]func(*builder){
		intrinsic.CallsLeaf: func(*builder) {},
		intrinsic.Returns:   (*builder).Ret,

		intrinsic.IdentityHash:     (*builder).identityHash,
		intrinsic.Clone:            (*builder).clone,
		intrinsic.NewArray:         (*builder).newArray,
		intrinsic.NewInstance:      (*builder).newInstance,
		intrinsic.ArrayLength:      (*builder).arrayLength,
		intrinsic.RefersTo:         (*builder).refersTo,
		intrinsic.ClearReferent:    (*builder).clearReferent,
		intrinsic.IsInstance:       (*builder).isInstance,
		intrinsic.IsAssignableFrom: (*builder).isAssignableFrom,
		intrinsic.IsArray:          (*builder).isArray,
		intrinsic.IsPrimitive:      (*builder).isPrimitive,
		intrinsic.IsInterface:      (*builder).isInterface,
		intrinsic.Superclass:       (*builder).superclass,
		intrinsic.ComponentType:    (*builder).componentType,
		intrinsic.Modifiers:        (*builder).modifiers,
		intrinsic.AccessFlags:      (*builder).accessFlags,

		intrinsic.ArrayCopy:    (*builder).arraycopy,
		intrinsic.CopyMemory:   (*builder).copyMemory,
		intrinsic.SetMemory:    (*builder).setMemory,
		intrinsic.Fill:         (*builder).fill,
		intrinsic.GetChars:     (*builder).getChars,
		intrinsic.PutChars:     (*builder).putChars,
		intrinsic.CharsToBytes: (*builder).charsToBytes,

		intrinsic.GetBoolean:         (*builder).getBoolean,
		intrinsic.PutBoolean:         (*builder).putBoolean,
		intrinsic.CompareAndExchange: (*builder).compareAndExchange,

		intrinsic.EqualArrays:    (*builder).equalArrays,
		intrinsic.Mismatch:       (*builder).mismatch,
		intrinsic.MismatchMemory: (*builder).mismatchMemory,
		intrinsic.CountPositives: (*builder).countPositives,
		intrinsic.HashArray:      (*builder).hashArray,
		intrinsic.HashText:       (*builder).hashText,
		intrinsic.StringEquals:   (*builder).stringEquals,
		intrinsic.StringCompare:  (*builder).stringCompare,
		intrinsic.StartsWith:     (*builder).startsWith,
		intrinsic.StringIndex:    (*builder).stringIndex,
		intrinsic.IndexOfChar:    (*builder).indexOfChar,
		intrinsic.IndexOfText:    (*builder).indexOfText,
		intrinsic.IndexOfLatin1:  (*builder).indexOfLatin1,
		intrinsic.IndexOfChars:   (*builder).indexOfChars,
		intrinsic.Inflate:        (*builder).inflate,
		intrinsic.Compress:       (*builder).compress,
		intrinsic.EncodeASCII:    (*builder).encodeASCII,
		intrinsic.EncodeLatin1:   (*builder).encodeLatin1,
		intrinsic.AppendChars:    (*builder).appendChars,
		intrinsic.Join:           (*builder).join,

		intrinsic.EncodeBase64: (*builder).encodeBase64,
		intrinsic.DecodeBase64: (*builder).decodeBase64,
		intrinsic.CRC32:        (*builder).crc32,
		intrinsic.CRC32C:       (*builder).crc32C,
		intrinsic.Adler32:      (*builder).adler32,

		intrinsic.FusedMultiplyAdd: (*builder).fusedMultiplyAdd,
		intrinsic.Power:            (*builder).power,
		intrinsic.MultiplyWords:    (*builder).multiplyWords,
		intrinsic.SquareWords:      (*builder).squareWords,
		intrinsic.MultiplyAddWords: (*builder).multiplyAddWords,

		intrinsic.MD5:          (*builder).md5,
		intrinsic.SHA1:         (*builder).sha1,
		intrinsic.SHA256:       (*builder).sha256,
		intrinsic.SHA512:       (*builder).sha512,
		intrinsic.DigestBlocks: (*builder).digestBlocks,
		intrinsic.EncryptAES:   func(b *builder) { b.aesBlock(encryption()) },
		intrinsic.DecryptAES:   func(b *builder) { b.aesBlock(decryption()) },
		intrinsic.EncryptECB:   func(b *builder) { b.codeBook(encryption()) },
		intrinsic.DecryptECB:   func(b *builder) { b.codeBook(decryption()) },
		intrinsic.EncryptCBC:   (*builder).encryptCBC,
		intrinsic.DecryptCBC:   (*builder).decryptCBC,
		intrinsic.CounterMode:  (*builder).counterMode,
		intrinsic.GHASH:        (*builder).ghash,
		intrinsic.ChaCha20:     (*builder).chaCha20,
		intrinsic.XorBytes:     (*builder).xorBytes,
		intrinsic.Poly1305:     (*builder).poly1305,
	}[id]
}

// need makes the routine depend on some features of the processor.
func (b *builder) need(features x.Features) { b.unfit = b.unfit || !b.features.Has(features) }

func (b *builder) loadCode() { b.Const(x.AX, abi.Address(b.code)) }

// interpret passes on a call that has done nothing yet, and has its Code in AX.
func (b *builder) interpret() { b.Unary(x.JumpVia, x.W32, x.InContext(abi.StubInterpret)) }

// callLeaf returns the result of a row's Go function, and falls through if that declines.
func (b *builder) callLeaf(row *intrinsic.Row) {
	b.Const(x.AX, abi.Address(row))
	b.Const(x.CX, int64(len(b.parameters)))
	b.CallHelper(abi.RunIntrinsic, 0)
	b.JumpIf(x.NotEqual, b.ownCode)
	b.Ret()
}

// longest is the most bytes that a routine takes on, as the world cannot stop meanwhile. The slowest
// needs about 5 ms for them.
const longest = 4 << 20

// charge counts the work on some bytes against the budget, so that a loop of long calls polls soon, even
// one that is interpreted. It destroys DX.
func (b *builder) charge(bytes x.Reg) {
	const bytesPerTurn = 4 // As a shift.
	b.Move(x.DX, x.R(bytes))
	b.Shift(x.Shr, x.W64, x.DX, bytesPerTurn)
	b.Do(x.Sub, x.W64, x.BudgetReg, x.R(x.DX))
}
