package amd64

// Features are the instructions that not every processor has.
type Features uint32

// The features. Those that use the YMM registers are absent unless the system saves these.
const (
	HasRound Features = 1 << iota // All of SSE4.1.
	HasPopcnt
	HasCRC32 // All of SSE4.2.
	HasAES
	HasPCLMUL
	HasSHA
	HasMOVBE
	HasLZCNT
	HasBMI1
	HasBMI2
	HasAVX
	HasAVX2
	HasFMA
)

// Has reports whether all of some features are present.
func (f Features) Has(all Features) bool { return f&all == all }

// AskFeatures asks the processor. That is slow under a hypervisor, which is why this does not use
// golang.org/x/sys/cpu: that asks a dozen times in every process as it starts.
func AskFeatures() (f Features) {
	const basic, structured, extended = 1, 7, 0x80000001
	const hasXGETBV, savesXMMAndYMM = 1 << 27, 0b110
	_, _, basicCX := cpuid(basic)
	_, _, extendedCX := cpuid(extended)
	var structuredBX uint32
	if highest, _, _ := cpuid(0); highest >= structured {
		_, structuredBX, _ = cpuid(structured)
	}
	for feature, bit := range map[Features]uint32{
		HasPCLMUL: basicCX >> 1, HasFMA: basicCX >> 12, HasRound: basicCX >> 19, HasCRC32: basicCX >> 20, HasMOVBE: basicCX >> 22,
		HasPopcnt: basicCX >> 23, HasAES: basicCX >> 25, HasAVX: basicCX >> 28, HasLZCNT: extendedCX >> 5,
		HasBMI1: structuredBX >> 3, HasAVX2: structuredBX >> 5, HasBMI2: structuredBX >> 8, HasSHA: structuredBX >> 29,
	} {
		f |= feature * Features(bit&1)
	}
	if !f.Has(HasAVX) || basicCX&hasXGETBV == 0 || savedState()&savesXMMAndYMM != savesXMMAndYMM {
		f &^= HasAVX | HasAVX2 | HasFMA
	}
	return f
}
