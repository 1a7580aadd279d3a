package jdk

// This file has the traits of agents and of redefinition.

// RedefinesPrivateMethods reports whether a redefinition may add and delete private methods that are
// static or final, without -XX:+AllowRedefinitionToAddDeleteMethods.
func (r Release) RedefinesPrivateMethods() bool { return r < 13 }

// VerifiesRedefinedBootClasses reports whether a new class file is verified even for a class of the bootstrap loader.
func (r Release) VerifiesRedefinedBootClasses() bool { return r >= 24 }

// WarnsOfDynamicAgents reports whether loading an agent into a running VM prints a warning, unless
// -XX:+EnableDynamicAgentLoading was given.
func (r Release) WarnsOfDynamicAgents() bool { return r >= 21 }
