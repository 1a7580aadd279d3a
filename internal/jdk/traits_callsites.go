package jdk

// How the releases' bootstrap methods differ, as far as a program can tell from the call sites that they link.

// HasConcatFactory reports whether the library has StringConcatFactory.
func (r Release) HasConcatFactory() bool { return r >= 9 }

// UsesConcatHelper reports whether a concatenation turns objects into strings by StringConcatHelper, which then
// shows in stack traces.
func (r Release) UsesConcatHelper() bool { return r >= 15 }

// HasPatternSwitches reports whether switches on patterns, which SwitchBootstraps links, are a standard feature.
func (r Release) HasPatternSwitches() bool { return r >= 21 }

// HasRecords reports whether records, whose methods ObjectMethods makes, are taken to be a standard feature.
func (r Release) HasRecords() bool { return r >= 17 }

// ConcatenatesRecordComponents reports whether a record's toString is an ordinary concatenation. Before, it called
// Objects.toString on each component.
func (r Release) ConcatenatesRecordComponents() bool { return r >= 21 }

// NumbersLambdaClasses reports whether the class of a lambda is named Main$$Lambda$1, not Main$$Lambda.
func (r Release) NumbersLambdaClasses() bool { return r < 21 }

// FlagsLambdaBridges reports whether the bridge methods in the class of a lambda have ACC_BRIDGE.
func (r Release) FlagsLambdaBridges() bool { return r < 15 || r > 21 }

// WrapsLambdaInitErrors reports whether a failure to initialise the class of a lambda is wrapped in an
// InternalError.
func (r Release) WrapsLambdaInitErrors() bool { return r >= 15 }
