package amd64

// A VexOp is an instruction from SSE on: its prefix, the last byte of its escape, and its opcode. It has
// the name that Intel gives it, less the V. Most have both a VEX and a legacy encoding.
type VexOp uint32

// Wide sets the W bit, which gives an instruction for general registers operands of 64 bits.
const Wide VexOp = 1 << 24

// extension is where an op has the bits that go in place of a register.
const extension = 28

// Moves. A name that ends in Store has the operand as its destination. MOVD and MOVQ go between a vector
// register and memory or a general register.
const (
	MOVDQU      VexOp = 0xF30F6F
	MOVDQUStore VexOp = 0xF30F7F
	MOVD        VexOp = 0x660F6E
	MOVDStore   VexOp = 0x660F7E
	MOVQ        VexOp = 0x660F6E | Wide
	MOVQStore   VexOp = 0x660F7E | Wide
	PMOVMSKB    VexOp = 0x660FD7
	PBROADCASTB VexOp = 0x663878
	PBROADCASTW VexOp = 0x663879
	PBROADCASTD VexOp = 0x663858
	PBROADCASTQ VexOp = 0x663859
	BROADCASTSS VexOp = 0x663818
	BROADCASTSD VexOp = 0x663819
	PMOVSXBW    VexOp = 0x663820
	PMOVSXBD    VexOp = 0x663821
	PMOVSXWD    VexOp = 0x663823
	PMOVSXDQ    VexOp = 0x663825
	PMOVZXBW    VexOp = 0x663830
	PMOVZXBD    VexOp = 0x663831
	PMOVZXWD    VexOp = 0x663833
)

// Arithmetic on integers. PABSD and PTEST have one source.
const (
	PADDB     VexOp = 0x660FFC
	PADDW     VexOp = 0x660FFD
	PADDD     VexOp = 0x660FFE
	PADDQ     VexOp = 0x660FD4
	PSUBB     VexOp = 0x660FF8
	PSUBW     VexOp = 0x660FF9
	PSUBD     VexOp = 0x660FFA
	PSUBQ     VexOp = 0x660FFB
	PSUBUSB   VexOp = 0x660FD8
	PMULLW    VexOp = 0x660FD5
	PMULHUW   VexOp = 0x660FE4
	PMULLD    VexOp = 0x663840
	PMADDWD   VexOp = 0x660FF5
	PMADDUBSW VexOp = 0x663804
	PSADBW    VexOp = 0x660FF6
	PAND      VexOp = 0x660FDB
	POR       VexOp = 0x660FEB
	PXOR      VexOp = 0x660FEF
	PTEST     VexOp = 0x663817
	PABSD     VexOp = 0x66381E
	PMINSD    VexOp = 0x663839
	PMAXSD    VexOp = 0x66383D
	PCMPEQB   VexOp = 0x660F74
	PCMPEQW   VexOp = 0x660F75
	PCMPEQD   VexOp = 0x660F76
	PCMPEQQ   VexOp = 0x663829
	PCMPGTB   VexOp = 0x660F64
	PCMPGTW   VexOp = 0x660F65
	PCMPGTD   VexOp = 0x660F66
	PCMPGTQ   VexOp = 0x663837
)

// Shifts by a constant, for [Assembler.VexShift]. The last two count bytes.
const (
	PSLLWImm  VexOp = 0x660F71 | 6<<extension
	PSLLDImm  VexOp = 0x660F72 | 6<<extension
	PSLLQImm  VexOp = 0x660F73 | 6<<extension
	PSRLWImm  VexOp = 0x660F71 | 2<<extension
	PSRLDImm  VexOp = 0x660F72 | 2<<extension
	PSRLQImm  VexOp = 0x660F73 | 2<<extension
	PSRAWImm  VexOp = 0x660F71 | 4<<extension
	PSRADImm  VexOp = 0x660F72 | 4<<extension
	PSLLDQImm VexOp = 0x660F73 | 7<<extension
	PSRLDQImm VexOp = 0x660F73 | 3<<extension
)

// Rearranging. Those from PSHUFD on end with an [Assembler.Imm8], which for PBLENDVB has a register in its high half.
const (
	PSHUFB      VexOp = 0x663800
	PERMD       VexOp = 0x663836
	PACKUSWB    VexOp = 0x660F67
	PACKUSDW    VexOp = 0x66382B
	PUNPCKLQDQ  VexOp = 0x660F6C
	PUNPCKHQDQ  VexOp = 0x660F6D
	PSHUFD      VexOp = 0x660F70
	SHUFPS      VexOp = 0x0FC6
	PALIGNR     VexOp = 0x663A0F
	PBLENDVB    VexOp = 0x663A4C
	INSERTI128  VexOp = 0x663A38
	EXTRACTI128 VexOp = 0x663A39
	PINSRD      VexOp = 0x663A22
	PEXTRD      VexOp = 0x663A16
)

// Floating point.
const (
	ADDPS      VexOp = 0x0F58
	ADDPD      VexOp = 0x660F58
	SUBPS      VexOp = 0x0F5C
	SUBPD      VexOp = 0x660F5C
	MULPS      VexOp = 0x0F59
	MULPD      VexOp = 0x660F59
	DIVPS      VexOp = 0x0F5E
	DIVPD      VexOp = 0x660F5E
	SQRTPS     VexOp = 0x0F51
	SQRTPD     VexOp = 0x660F51
	ANDPS      VexOp = 0x0F54
	XORPS      VexOp = 0x0F57
	CVTDQ2PS   VexOp = 0x0F5B
	CVTDQ2PD   VexOp = 0xF30FE6
	CVTPS2PD   VexOp = 0x0F5A
	CVTPD2PS   VexOp = 0x660F5A
	FMADD231SS VexOp = 0x6638B9
	FMADD231SD VexOp = 0x6638B9 | Wide
)

// Cryptography. SHA has only the legacy encoding. PCLMULQDQ and SHA1RNDS4 end with an [Assembler.Imm8].
const (
	AESENC      VexOp = 0x6638DC
	AESENCLAST  VexOp = 0x6638DD
	AESDEC      VexOp = 0x6638DE
	AESDECLAST  VexOp = 0x6638DF
	PCLMULQDQ   VexOp = 0x663A44
	SHA1RNDS4   VexOp = 0x3ACC
	SHA1NEXTE   VexOp = 0x38C8
	SHA1MSG1    VexOp = 0x38C9
	SHA1MSG2    VexOp = 0x38CA
	SHA256RNDS2 VexOp = 0x38CB
	SHA256MSG1  VexOp = 0x38CC
	SHA256MSG2  VexOp = 0x38CD
)

// For general registers, with length XMM. The shifts have their count as the first source. MULX multiplies
// DX by the second, into the destination and, for the low half, the first. RORX has one source and an [Assembler.Imm8].
const (
	ANDN VexOp = 0x38F2
	MULX VexOp = 0xF238F6
	SHLX VexOp = 0x6638F7
	SHRX VexOp = 0xF238F7
	SARX VexOp = 0xF338F7
	RORX VexOp = 0xF23AF0
)

// For general registers, in the legacy encoding only.
const (
	LZCNT     VexOp = 0xF30FBD
	TZCNT     VexOp = 0xF30FBC
	MOVBE     VexOp = 0x38F0
	CRC32     VexOp = 0xF238F1
	CRC32Byte VexOp = 0xF238F0
)
