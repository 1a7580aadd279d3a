package intrinsic

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"gojava/internal/heap"
	"gojava/internal/object"
)

func stringRows() []group {
	return []group{
		{"java/lang/String", []Row{
			{Method: "length()I", ID: StringLength},
			{Method: "charAt(I)C", ID: CharAt},
			{Method: "equals(Ljava/lang/Object;)Z", ID: StringEquals, Leaf: stringEquals},
			{Method: "compareTo(Ljava/lang/String;)I", ID: StringCompare, Leaf: stringCompare},
			{Method: "indexOf(I)I", ID: StringIndex, Leaf: stringIndex},
			{Method: "indexOf(II)I", ID: StringIndex},
			{Method: "lastIndexOf(I)I", Leaf: stringLastIndex},
			{Method: "startsWith(Ljava/lang/String;)Z", Leaf: stringStartsWith},
			{Method: "startsWith(Ljava/lang/String;I)Z", ID: StartsWith},
			{Method: "indexOf([CII[CIII)I", ID: IndexOfChars, Leaf: indexOfChars},
		}},
		{"java/lang/StringLatin1", []Row{
			{Method: "equals([B[B)Z", ID: EqualArrays, Leaf: equalArrays},
			{Method: "hashCode([B)I", ID: HashText, Leaf: hashOf[byte](0)},
			{Method: "compareTo([B[BII)I", Leaf: compareLatin1},
			{Method: "indexOfChar([BIII)I", ID: IndexOfChar, Leaf: indexOfByte},
			{Method: "indexOf([BI[BII)I", ID: IndexOfText, Leaf: indexOfBytes},
			{Method: "inflate([BI[CII)V", ID: Inflate, Leaf: recode[byte, uint16](math.MaxUint8)},
			{Method: "inflate([BI[BII)V", ID: Inflate, Leaf: recode[byte, uint16](math.MaxUint8)},
		}},
		{"java/lang/StringUTF16", []Row{
			{Method: "getChar([BI)C", ID: GetChar},
			{Method: "putChar([BII)V", ID: PutChar},
			{Method: "hashCode([B)I", ID: HashText, Leaf: hashOf[uint16](0)},
			{Method: "indexOfChar([BIII)I", ID: IndexOfChar},
			{Method: "indexOfUnsafe([BI[BII)I", ID: IndexOfText},
			{Method: "indexOfLatin1Unsafe([BI[BII)I", ID: IndexOfLatin1},
			{Method: "toBytes([CII)[B", ID: CharsToBytes},
			{Method: "putCharsSB([BI[CII)V", ID: PutChars},
			{Method: "getChars([BII[CI)V", ID: GetChars, Leaf: getChars},
			{Method: "compress([CI[BII)I", ID: Compress, Leaf: compress},
			{Method: "compress([BI[BII)I", ID: Compress, Leaf: compress},
		}},
		{"java/lang/AbstractStringBuilder", []Row{{Method: "appendChars([CII)V", ID: AppendChars}}},
		{"java/lang/StringCoding", []Row{
			{Method: "hasNegatives([BII)Z", ID: CountPositives, Leaf: hasNegatives},
			{Method: "countPositives([BII)I", ID: CountPositives, Leaf: countPositives},
			{Method: "implEncodeAsciiArray([CI[BII)I", ID: EncodeASCII, Leaf: recode[uint16, byte](utf8.RuneSelf - 1)},
			{Method: "implEncodeISOArray([BI[BII)I", ID: EncodeLatin1, Leaf: recode[uint16, byte](math.MaxUint8)},
		}},
		{"sun/nio/cs/ISO_8859_1$Encoder", []Row{
			{Method: "implEncodeISOArray([CI[BII)I", ID: EncodeLatin1, Leaf: recode[uint16, byte](math.MaxUint8)},
		}},
	}
}

// A text is the contents of a String, of which one form is empty.
type text struct {
	latin1 []byte
	utf16  []uint16
}

// textOf reports false for null, and for an object of another class.
func textOf(t *object.Mutator, s heap.Value) (x text, ok bool) {
	if s.Ref() == heap.Null || t.Heap.ShapeOf(s.Ref()) != t.Classes.Known.String.ID {
		return x, false
	}
	x.latin1, x.utf16 = t.StringContents(s.Ref())
	return x, true
}

// twoTexts returns the receiver and its argument, or false unless that is a String of the same form.
func twoTexts(t *object.Mutator, a Args) (x, y text, ok bool) {
	x, hasX := textOf(t, a[0])
	y, hasY := textOf(t, a[1])
	return x, y, hasX && hasY && (len(x.latin1)+len(y.latin1) == 0 || len(x.utf16)+len(y.utf16) == 0)
}

func stringEquals(t *object.Mutator, a Args) (heap.Value, bool) {
	x, y, ok := twoTexts(t, a)
	return heap.Bool(bytes.Equal(x.latin1, y.latin1) && slices.Equal(x.utf16, y.utf16)), ok
}

func stringCompare(t *object.Mutator, a Args) (heap.Value, bool) {
	x, y, ok := twoTexts(t, a)
	return index(compare(x.latin1, y.latin1) + compare(x.utf16, y.utf16)), ok
}

func stringStartsWith(t *object.Mutator, a Args) (heap.Value, bool) {
	x, y, ok := twoTexts(t, a)
	return heap.Bool(bytes.HasPrefix(x.latin1, y.latin1) && common(x.utf16, y.utf16) == len(y.utf16)), ok
}

func stringIndex(t *object.Mutator, a Args) (heap.Value, bool) {
	x, ok := textOf(t, a[0])
	c := uint32(a[1].Int())
	return index(max(bytes.IndexByte(x.latin1, byte(c)), slices.Index(x.utf16, uint16(c)))), ok && c <= math.MaxUint8
}

func stringLastIndex(t *object.Mutator, a Args) (heap.Value, bool) {
	x, ok := textOf(t, a[0])
	c, i := uint32(a[1].Int()), len(x.utf16)-1
	for i >= 0 && x.utf16[i] != uint16(c) {
		i--
	}
	return index(max(bytes.LastIndexByte(x.latin1, byte(c)), i)), ok && c <= math.MaxUint8
}

func compare[T element](a, b []T) int {
	if i := common(a, b); i < len(a) && i < len(b) {
		return int(a[i]) - int(b[i])
	}
	return len(a) - len(b)
}

func compareLatin1(t *object.Mutator, a Args) (heap.Value, bool) {
	x, hasX := part[byte](t, a[0], 0, a[2].Int())
	y, hasY := part[byte](t, a[1], 0, a[3].Int())
	return index(compare(x, y)), hasX && hasY
}

func foundAt(from int32, i int) heap.Value {
	if i < 0 {
		return heap.Int(-1)
	}
	return heap.Int(from + int32(i))
}

func indexOfByte(t *object.Mutator, a Args) (heap.Value, bool) {
	from := a[2].Int()
	s, ok := part[byte](t, a[0], from, a[3].Int()-from)
	return foundAt(from, bytes.IndexByte(s, byte(a[1].Int()))), ok
}

func indexOfBytes(t *object.Mutator, a Args) (heap.Value, bool) {
	from := a[4].Int()
	s, ok := part[byte](t, a[0], from, a[1].Int()-from)
	wanted, _ := part[byte](t, a[2], 0, a[3].Int())
	return foundAt(from, bytes.Index(s, wanted)), ok && len(wanted) > 0
}

// indexOfChars is JDK 8's search, in a range of one array for a range of another.
func indexOfChars(t *object.Mutator, a Args) (heap.Value, bool) {
	s, ok := part[uint16](t, a[0], a[1].Int(), a[2].Int())
	wanted, _ := part[uint16](t, a[3], a[4].Int(), a[5].Int())
	if !ok || len(wanted) == 0 {
		return heap.Void, false
	}
	for i := max(int(a[6].Int()), 0); i+len(wanted) <= len(s); i++ {
		if s[i] == wanted[0] && common(s[i:], wanted) == len(wanted) {
			return index(i), true
		}
	}
	return heap.Int(-1), true
}

// recode returns a copy between arrays, with the parameters of System.arraycopy, that stops at
// the first element above most. The result is the number copied.
func recode[From, To element](most From) Leaf {
	return func(t *object.Mutator, a Args) (heap.Value, bool) { return copyUpTo[From, To](t, a, most) }
}

func copyUpTo[From, To element](t *object.Mutator, a Args, most From) (heap.Value, bool) {
	from, hasFrom := part[From](t, a[0], a[1].Int(), a[4].Int())
	to, hasTo := part[To](t, a[2], a[3].Int(), a[4].Int())
	if !hasFrom || !hasTo {
		return heap.Void, false
	}
	for i, e := range from {
		if e > most {
			return index(i), true
		}
		to[i] = To(e)
	}
	return index(len(from)), true
}

// compress declines text that is not all Latin-1, as the result for that changed within JDK 21.
func compress(t *object.Mutator, a Args) (heap.Value, bool) {
	copied, ok := copyUpTo[uint16, byte](t, a, math.MaxUint8)
	return copied, ok && copied.Int() == a[4].Int()
}

func getChars(t *object.Mutator, a Args) (heap.Value, bool) {
	n := a[2].Int() - a[1].Int()
	from, hasFrom := part[uint16](t, a[0], a[1].Int(), n)
	to, hasTo := part[uint16](t, a[3], a[4].Int(), n)
	copy(to, from)
	return heap.Void, hasFrom && hasTo
}

func countPositives(t *object.Mutator, a Args) (heap.Value, bool) {
	s, ok := part[int8](t, a[0], a[1].Int(), a[2].Int())
	n := 0
	for n < len(s) && s[n] >= 0 {
		n++
	}
	return index(n), ok
}

func hasNegatives(t *object.Mutator, a Args) (heap.Value, bool) {
	positives, ok := countPositives(t, a)
	return heap.Bool(positives.Int() != a[2].Int()), ok
}
