package jni

import "gojava/internal/classfile"

// The places in JNIEnv's table where a family of functions begins. A family has a function, or for
// calls three, for each type in turn.
const (
	callSlot            = 34
	callNonvirtualSlot  = 64
	getFieldSlot        = 95
	setFieldSlot        = 104
	callStaticSlot      = 114
	getStaticSlot       = 145
	setStaticSlot       = 154
	newArraySlot        = 175
	getElementsSlot     = 183
	releaseElementsSlot = 191
	getRegionSlot       = 199
	setRegionSlot       = 207

	slotCount = 236
)

// The places of other functions that have a version in assembly.
const (
	exceptionOccurredSlot    = 15
	sameObjectSlot           = 24
	stringLengthSlot         = 164
	releaseCharsSlot         = 166
	getUTFCharsSlot          = 169
	releaseUTFCharsSlot      = 170
	arrayLengthSlot          = 171
	getCriticalSlot          = 222
	releaseCriticalSlot      = 223
	releaseCriticalCharsSlot = 225
	exceptionCheckSlot       = 228
	bufferAddressSlot        = 230
	bufferCapacitySlot       = 231
)

// functions returns the interface function table, in the order of the specification's chapter 4.
func functions() [slotCount]function {
	all := [slotCount]function{
		4: getVersion, defineClass, findClass,
		7: fromReflectedMethod, fromReflectedField, toReflectedMethod, getSuperclass, isAssignableFrom, toReflectedField,
		13: throwObject, throwNew,
		exceptionOccurredSlot: exceptionOccurred, exceptionDescribe, exceptionClear, fatalError,
		19: pushLocalFrame, popLocalFrame, newGlobalRef, deleteGlobalRef, deleteLocalRef,
		sameObjectSlot: isSameObject, newLocalRef, ensureLocalCapacity,
		27: allocObject, newObject(variadic), newObject(vaList), newObject(jvalues),
		31: getObjectClass, isInstanceOf, getMethodID(false),
		94:               getFieldID(false),
		113:              getMethodID(true),
		144:              getFieldID(true),
		163:              newString,
		stringLengthSlot: getStringLength, getStringChars,
		releaseCharsSlot: releaseCopy, newStringUTF, getStringUTFLength,
		getUTFCharsSlot:     getStringUTFChars,
		releaseUTFCharsSlot: releaseCopy,
		arrayLengthSlot:     getArrayLength, newObjectArray, getObjectArrayElement, setObjectArrayElement,
		215: registerNatives, unregisterNatives, monitorEnter, monitorExit, getJavaVM,
		220: getStringRegion, getStringUTFRegion,
		getCriticalSlot:          getPrimitiveArrayCritical,
		releaseCriticalSlot:      releasePrimitiveArrayCritical,
		224:                      getStringChars,
		releaseCriticalCharsSlot: releaseCopy,
		226:                      newWeakGlobalRef, deleteWeakGlobalRef,
		exceptionCheckSlot: exceptionCheck,
		229:                newDirectByteBuffer,
		bufferAddressSlot:  getDirectBufferAddress,
		bufferCapacitySlot: getDirectBufferCapacity,
		232:                getObjectRefType, getModule, isVirtualThread, getStringUTFLength,
	}
	for i, kind := range []classfile.Kind("LZBCSIJFDV") {
		for style := range jvalues + 1 {
			offset := 3*i + int(style)
			all[callSlot+offset] = callMethod(kind, style)
			all[callNonvirtualSlot+offset] = callNonvirtualMethod(kind, style)
			all[callStaticSlot+offset] = callStaticMethod(kind, style)
		}
	}
	for i, kind := range []classfile.Kind("LZBCSIJFD") {
		all[getFieldSlot+i], all[setFieldSlot+i] = getField, setField(kind)
		all[getStaticSlot+i], all[setStaticSlot+i] = getField, setField(kind)
	}
	for i, kind := range []classfile.Kind("ZBCSIJFD") {
		all[newArraySlot+i] = newArray(kind)
		all[getElementsSlot+i], all[releaseElementsSlot+i] = getArrayElements(kind), releaseArrayElements(kind)
		all[getRegionSlot+i], all[setRegionSlot+i] = arrayRegion(kind, false), arrayRegion(kind, true)
	}
	return all
}
