package arm64

// An Access is a load or a store of a register of either sort.
type Access uint32

// The accesses.
const (
	Store      Access = 0x38000000
	Load       Access = 0x38400000 // It clears the rest of the register.
	LoadSigned Access = 0x38C00000 // A byte or a short, as an int.
)

func (op Access) of(w Width, r, base Reg) uint32 {
	if r.IsFloating() {
		op |= 1 << 26
	}
	return uint32(op) | uint32(w)<<30 | base.at(5) | r.at(0)
}

// At accesses base + offset, with its last instruction. It may destroy the register for far operands.
func (a *Assembler) At(op Access, w Width, r, base Reg, offset int32) {
	switch scaled := offset >> w; {
	case scaled<<w == offset && uint32(scaled) < 1<<12:
		a.emit(op.of(w, r, base) | 1<<24 | uint32(scaled)<<10)
	case offset >= -256 && offset < 256:
		a.emit(op.of(w, r, base) | uint32(offset)&511<<12)
	default:
		a.Const(W64, far, int64(offset))
		a.emit(op.of(w, r, base) | 0x206800 | far.at(16))
	}
}

// Indexed accesses an element of the array at base. The index has 32 bits and no sign.
func (a *Assembler) Indexed(op Access, w Width, r, base, index Reg) {
	word := op.of(w, r, base) | 0x204800 | index.at(16)
	if w != W8 {
		word |= 1 << 12
	}
	a.emit(word)
}

// Push pushes a control word.
func (a *Assembler) Push(r Reg) { a.emit(Store.of(W64, r, StackReg) | (512-8)<<12 | 0xC00) }

// Pop pops a control word.
func (a *Assembler) Pop(r Reg) { a.emit(Load.of(W64, r, StackReg) | 8<<12 | 0x400) }

// pair is Load or Store of 64 bits each, for a register and the next, at base + 8*index.
func (a *Assembler) pair(op Access, r, base Reg, index uint32) {
	word := uint32(0xA9000000)
	if r.IsFloating() {
		word = 0x6D000000
	}
	a.emit(word | uint32(op&^Store) | index<<15 | (r + 1).at(10) | base.at(5) | r.at(0))
}

// LoadAcquire loads a general register before any later access, and after any earlier StoreRelease.
func (a *Assembler) LoadAcquire(w Width, r, address Reg) { a.ordered(0x08DFFC00, w, r, address) }

// StoreRelease stores a general register after any earlier access.
func (a *Assembler) StoreRelease(w Width, r, address Reg) { a.ordered(0x089FFC00, w, r, address) }

// LoadExclusive is a LoadAcquire that starts an atomic update.
func (a *Assembler) LoadExclusive(w Width, r, address Reg) { a.ordered(0x085FFC00, w, r, address) }

// StoreExclusive is the StoreRelease that ends it. It makes status 0, or else has not stored and must be tried again.
func (a *Assembler) StoreExclusive(w Width, status, r, address Reg) {
	a.ordered(0x0800FC00|status.at(16), w, r, address)
}

func (a *Assembler) ordered(op uint32, w Width, r, address Reg) {
	a.emit(op | uint32(w)<<30 | address.at(5) | r.at(0))
}

// Fence orders all earlier accesses before all later ones.
func (a *Assembler) Fence() { a.emit(0xD5033BBF) }

// StoreFence orders earlier stores before later ones.
func (a *Assembler) StoreFence() { a.emit(0xD5033ABF) }
