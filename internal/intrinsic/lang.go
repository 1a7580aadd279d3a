package intrinsic

import (
	"gojava/internal/heap"
	"gojava/internal/object"
)

func langRows() []group {
	reflection := []Row{
		{Method: "getCallerClass()Ljava/lang/Class;", ID: CallerClass},
		{Method: "getClassAccessFlags(Ljava/lang/Class;)I", ID: AccessFlags},
	}
	reference := []Row{{Method: "refersTo0(Ljava/lang/Object;)Z", ID: RefersTo}, {Method: "clear0()V", ID: ClearReferent}}
	materialize := Row{Method: "ensureMaterializedForStackWalk(Ljava/lang/Object;)V", ID: Returns}
	return []group{
		{"java/lang/Object", []Row{
			{Method: "getClass()Ljava/lang/Class;", ID: GetClass},
			{Method: "hashCode()I", ID: IdentityHash},
			{Method: "clone()Ljava/lang/Object;", ID: Clone},
		}},
		{"java/lang/Class", []Row{
			{Method: "isInstance(Ljava/lang/Object;)Z", ID: IsInstance},
			{Method: "isAssignableFrom(Ljava/lang/Class;)Z", ID: IsAssignableFrom},
			{Method: "isArray()Z", ID: IsArray, OnlyNative: true},
			{Method: "isPrimitive()Z", ID: IsPrimitive, OnlyNative: true},
			{Method: "isInterface()Z", ID: IsInterface, OnlyNative: true},
			{Method: "getComponentType()Ljava/lang/Class;", ID: ComponentType, OnlyNative: true},
			{Method: "getModifiers()I", ID: Modifiers, OnlyNative: true},
			{Method: "getSuperclass()Ljava/lang/Class;", ID: Superclass},
		}},
		{"java/lang/System", []Row{
			{Method: "identityHashCode(Ljava/lang/Object;)I", ID: IdentityHash},
			{Method: "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", ID: ArrayCopy},
		}},
		{"java/lang/Thread", []Row{
			{Method: "currentThread()Ljava/lang/Thread;", ID: CurrentThread},
			{Method: "currentCarrierThread()Ljava/lang/Thread;", ID: CurrentThread},
			{Method: "isInterrupted(Z)Z", ID: CallsLeaf, Leaf: isSelfInterrupted},
			{Method: "holdsLock(Ljava/lang/Object;)Z", ID: CallsLeaf, Leaf: holdsLock},
			materialize,
		}},
		{"java/security/AccessController", []Row{materialize}},
		{"java/lang/reflect/Array", []Row{
			{Method: "getLength(Ljava/lang/Object;)I", ID: ArrayLength},
			{Method: "newArray(Ljava/lang/Class;I)Ljava/lang/Object;", ID: NewArray},
		}},
		{"java/lang/ref/Reference", reference},
		{"java/lang/ref/PhantomReference", reference},
		{"jdk/internal/reflect/Reflection", reflection},
		{"sun/reflect/Reflection", reflection},
		{"java/lang/invoke/MethodHandleImpl", []Row{{Method: "isCompileConstant(Ljava/lang/Object;)Z", ID: IsCompileConstant}}},
		{"java/lang/Float", []Row{
			{Method: "floatToRawIntBits(F)I", ID: SameBits},
			{Method: "intBitsToFloat(I)F", ID: SameBits},
		}},
		{"java/lang/Double", []Row{
			{Method: "doubleToRawLongBits(D)J", ID: SameBits},
			{Method: "longBitsToDouble(J)D", ID: SameBits},
		}},
		{"java/lang/Integer", []Row{
			{Method: "numberOfLeadingZeros(I)I", ID: LeadingZeros32},
			{Method: "numberOfTrailingZeros(I)I", ID: TrailingZeros32},
			{Method: "bitCount(I)I", ID: BitCount},
			{Method: "reverseBytes(I)I", ID: ReverseBytes},
			{Method: "rotateLeft(II)I", ID: RotateLeft},
			{Method: "rotateRight(II)I", ID: RotateRight},
		}},
		{"java/lang/Long", []Row{
			{Method: "numberOfLeadingZeros(J)I", ID: LeadingZeros64},
			{Method: "numberOfTrailingZeros(J)I", ID: TrailingZeros64},
			{Method: "bitCount(J)I", ID: BitCount},
			{Method: "reverseBytes(J)J", ID: ReverseBytes},
			{Method: "rotateLeft(JI)J", ID: RotateLeft},
			{Method: "rotateRight(JI)J", ID: RotateRight},
		}},
	}
}

func isSelfInterrupted(t *object.Mutator, a Args) (heap.Value, bool) {
	thread, clears := a[0].Ref(), a[1].Bool()
	if thread != t.Self {
		return heap.Void, false
	}
	return heap.Bool(t.Interrupted(clears)), true
}

func holdsLock(t *object.Mutator, a Args) (heap.Value, bool) {
	monitor := a[0].Ref()
	return heap.Bool(monitor != heap.Null && t.HoldsLock(monitor)), monitor != heap.Null
}
