// Package frame is the format of a Java thread's stack, which every tier shares, and the one walker of it.
//
// A stack grows both ways from the middle of its region. Registers go up, 8 bytes each: a method's
// [Window] on them begins at its caller's outgoing arguments, so a call copies nothing. Control words
// go down, and are also the machine stack of compiled code. An interpreted frame has a [Record] there.
// A frame that compiled code called has only a return address, which stands for a [State].
//
// Say that Go calls a, which is interpreted and calls b. Compiled code runs b, has c inlined in it,
// and calls d, which calls the interpreted e:
//
//	     high addresses
//	|  e's locals       |
//	|  e's parameters   | <- FP     Each window overlaps the top of its caller's.
//	|  d's registers    |
//	|  c's registers    |           An inlined method has the window that a call would give it.
//	|  b's registers    |
//	|  a's registers    |
//	+-------------------+ <- origin
//	|  nil, no code     |           The record under all others.
//	|  saved PC and FP  |           Of the frame that was innermost when Go called.
//	|  toGo, a          |           A record: the instruction that made the call, and the callee.
//	|  a's call, b      |           The interpreter made this one, and then entered compiled code.
//	|  entry's return   |           See CodeMap.EntryReturn.
//	|  return into b    |           Its State: in c at the call of d, and in b at the call of c.
//	|  return into d    |           Its State: in d at the call of e.
//	|  toCompiled, e    | <- Top
//	     low addresses
//
// Whenever Go code other than the compiler's looks at a stack, the innermost frame has a record.
// Baseline code has written all its values to the registers before it calls, so the collector uses the
// interpreter's reference maps for its frames. Optimised code uses its window as it likes, and its states have a [Layout].
//
// Deoptimising baseline code therefore only has to replace a return address with records: for "return into b", one
// for c under the one that b has. To invalidate d's code, [Stack.Redirect] replaces "return into d"
// with the address of a stub, and sets the State aside. When e returns, the stub has d deoptimised.
package frame
