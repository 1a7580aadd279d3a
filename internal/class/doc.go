// Package class is the run-time model of a program: its classes, their fields and methods, and the
// loaders and modules that they belong to. It reads no file, allocates no object and runs no Java
// code. Package loader builds the model, and the interpreter and compiler read it.
//
// A class is identified by its name and defining loader together, never by name alone. Say that two
// plugins each bring a Greeter that implements the host's Service:
//
//	app loader       Service → Service₀
//	plugin loader 1  Service → Service₀, Greeter → Greeter₁
//	plugin loader 2  Service → Service₀, Greeter → Greeter₂
//
// Each row is a loader's dictionary. The plugin loaders have only initiated Service₀, which the app
// loader defined. Greeter₁ and Greeter₂ are unrelated classes, and both are subtypes of Service₀.
//
// Every class has an ID, which is in the header of its instances, and a mirror, the java.lang.Class
// object that also holds its static fields. What keeps a class alive is all in the heap: an instance
// marks its class's mirror, the mirror refers to the loader's object and to the constants that the
// class has resolved, and a loader's object refers to the mirrors of the classes that it has defined
// or initiated. [Universe.Sweep] only drops what the collector found dead.
//
// No lock of this package is held while Java code runs or an object is allocated, so none is held
// when the world stops.
package class
