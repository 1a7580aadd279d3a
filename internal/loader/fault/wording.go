package fault

import (
	"gojava/internal/jdk"
	"gojava/internal/throw"
)

// These are the errors that releases word differently. JDK 8's are terse; later ones name modules and
// loaders. A part that ends in _ is a name with slashes, or a loader as JDK 8 names it.

const (
	changed = throw.IncompatibleClassChangeError
	illegal = throw.IllegalAccessError
)

// Creating a class (JVMS §5.3).
var (
	wrongName = jdk.Wording{
		{Since: 17, Class: throw.NoClassDefFoundError, Text: "${asked} (wrong name: ${found})"},
		{Since: 9, Class: throw.NoClassDefFoundError, Text: "${found} (wrong name: ${asked})"},
		{Since: 8, Class: throw.NoClassDefFoundError, Text: "${asked} (wrong name: ${found})"},
	}
	prohibitedPackage = jdk.Wording{
		{Since: 9, Class: throw.SecurityException, Text: "Class loader (instance of): ${loader} tried to load prohibited package name: ${package}"},
		{Since: 8, Class: throw.SecurityException, Text: "Prohibited package name: ${package}"},
	}
	duplicate = jdk.Wording{
		{Since: 9, Class: throw.LinkageError, Text: "loader ${loader} attempted duplicate ${kind} definition for ${class}. (${home})"},
		{Since: 8, Class: throw.LinkageError, Text: `loader (instance of  ${loader_}): attempted  duplicate class definition for name: "${class_}"`},
	}
	notAnInterface = jdk.Wording{
		{Since: 9, Class: changed, Text: "class ${sub} can not implement ${super}, because it is not an interface (${super} is in ${home})"},
		{Since: 8, Class: changed, Text: "Implementing class"},
	}
	finalSuperclass = jdk.Wording{
		{Since: 16, Class: changed, Text: "class ${sub} cannot inherit from final class ${super}"},
		{Since: 8, Class: throw.VerifyError, Text: "Cannot inherit from final class"},
	}
	finalMethod = jdk.Wording{
		{Since: 16, Class: changed, Text: "class ${sub} overrides final method ${super}.${name}${descriptor}"},
		{Since: 9, Class: throw.VerifyError, Text: "class ${sub} overrides final method ${super}.${name}${descriptor}"},
		{Since: 8, Class: throw.VerifyError, Text: "class ${sub} overrides final method ${name}.${descriptor}"},
	}
	inaccessibleSupertype = jdk.Wording{
		{Since: 9, Class: illegal, Text: "class ${sub} cannot access its ${abstract}${role} ${super} (${homes})"},
		{Since: 8, Class: illegal, Text: "class ${sub} cannot access its ${role} ${super}"},
	}
	sealedModule = jdk.Wording{
		{Since: 25, Class: changed, Text: "Failed same module check: subclass ${sub} is in module '${subModule}' with loader ${subLoader}, " +
			"and sealed class ${super} is in module '${superModule}' with loader ${superLoader}"},
		{Since: 8, Class: changed, Text: sealed},
	}
	sealedPackage = jdk.Wording{
		{Since: 25, Class: changed, Text: "Failed same package check: non-public subclass ${sub} is in package '${subPackage}' with classloader ${subLoader}, " +
			"and sealed class ${super} is in package '${superPackage}' with classloader ${superLoader}"},
		{Since: 8, Class: changed, Text: sealed},
	}
	sealedList = jdk.Wording{
		{Since: 25, Class: changed, Text: "Failed listed permitted subclass check: class ${sub} is not a permitted subclass of ${super}"},
		{Since: 8, Class: changed, Text: sealed},
	}
)

const sealed = "class ${sub} cannot ${relation} ${super}"

// Resolution and access (JVMS §5.4.3 and §5.4.4).
var (
	inaccessibleClass = jdk.Wording{
		{Since: 9, Class: illegal, Text: "failed to access class ${class} from class ${caller} (${homes})"},
		{Since: 8, Class: illegal, Text: "tried to access class ${class} from class ${caller}"},
	}
	inaccessibleMember = jdk.Wording{
		{Since: 9, Class: illegal, Text: "class ${caller} tried to access ${modifiers}${member} (${homes})${nests}"},
		{Since: 8, Class: illegal, Text: "tried to access ${member} from class ${caller}"},
	}
	noSuchField = jdk.Wording{
		{Since: 21, Class: throw.NoSuchFieldError, Text: "Class ${class} does not have member field '${type} ${name}'"},
		{Since: 8, Class: throw.NoSuchFieldError, Text: "${name}"},
	}
	noSuchConstructor = jdk.Wording{
		{Since: 9, Class: throw.NoSuchMethodError, Text: "${class}: method '${signature}' not found"},
		{Since: 8, Class: throw.NoSuchMethodError, Text: "${class}: method <init>${descriptor} not found"},
	}
	finalFromOtherClass = jdk.Wording{
		{Since: 9, Class: illegal, Text: "Update to ${sort} final field ${field} attempted from a different class (${caller}) than the field's declaring class"},
		{Since: 8, Class: illegal},
	}
)

// Running an instruction (JVMS §5.4.6 and §6.5).
var (
	abstractMethod = jdk.Wording{
		{Since: 9, Class: throw.AbstractMethodError, Text: "Receiver class ${receiver} does not define or inherit an implementation of " +
			"the resolved method '${abstract}${signature}' of ${kind} ${declarer}.${selected}"},
		{Since: 8, Class: throw.AbstractMethodError, Text: "${method}"},
	}
	wrongReceiver = jdk.Wording{
		{Since: 9, Class: illegal, Text: "Receiver class ${receiver} must be the current class or a subtype of interface ${caller}"},
		{Since: 8, Class: illegal, Text: "Receiver class ${receiver_} must be the current class or a subtype of interface ${caller_}"},
	}
	badCast = jdk.Wording{
		{Since: 9, Class: throw.ClassCastException, Text: "class ${from} cannot be cast to class ${to} (${homes})"},
		{Since: 8, Class: throw.ClassCastException, Text: "${from} cannot be cast to ${to}"},
	}
)

// Loader constraints (JVMS §5.3.4). Two classes, a and b, disagree on a type.
var (
	fieldConstraint = jdk.Wording{
		{Since: 12, Class: throw.LinkageError, Text: violation + `: when resolving field "${field}" of type ${type}, the class loader ${aLoader} of the current class, ${a}, ` +
			"and the class loader ${bLoader} for the field's defining ${bKind}, ${b}, have different Class objects for type ${type} (${homes})"},
		{Since: 9, Class: throw.LinkageError, Text: violation + `: when resolving field "${field}" of type ${type}, the class loader ${aLoader} of the current class, ${a}, ` +
			"and the class loader ${bLoader} for the field's defining type, ${b}, have different Class objects for type ${type} (${homes})"},
		{Since: 8, Class: throw.LinkageError, Text: violation + `: when resolving field "${field}" the class loader ${aLoader_} of the referring class, ${b_}, ` +
			"and the class loader ${bLoader_} for the field's resolved type, ${type_}, have different Class objects for that type"},
	}
	callConstraint = jdk.Wording{
		{Since: 9, Class: throw.LinkageError, Text: violation + ": when resolving ${interface}method ${method} the class loader ${aLoader} of the current class, ${a_}, " +
			"and the class loader ${bLoader} for the method's defining class, ${b_}, " + disagree + "${type_} used in the signature (${homes})"},
		{Since: 8, Class: throw.LinkageError, Text: violation + `: when resolving ${interface}method "${method}" the class loader ${aLoader_} of the current class, ${a_}, ` +
			"and the class loader ${bLoader_} for the method's defining class, ${b_}, " + disagree + "${type_} used in the signature"},
	}
	overrideConstraint = jdk.Wording{
		{Since: 9, Class: throw.LinkageError, Text: violation + " for class ${class}: when selecting overriding method ${method} the class loader ${aLoader} " +
			"of the selected method's type ${a}, and the class loader ${bLoader} for its super type ${b} " + disagree + "${type} used in the signature (${homes})"},
		{Since: 8, Class: throw.LinkageError, Text: violation + `: when resolving overridden method "${method}" the class loader ${aLoader_} of the current class, ${a_}, ` +
			"and its superclass loader ${bLoader_}, " + disagree + "${type_} used in the signature"},
	}
	implementationConstraint = jdk.Wording{
		{Since: 9, Class: throw.LinkageError, Text: violation + " in interface itable initialization for class ${class}: when selecting method ${declared} " +
			"the class loader ${aLoader} for super interface ${a}, and the class loader ${bLoader} of the selected method's ${bKind}, ${b} " +
			disagree + "${type} used in the signature (${homes})"},
		{Since: 8, Class: throw.LinkageError, Text: violation + ` in interface itable initialization: when resolving method "${method}" the class loader ${bLoader_} ` +
			"of the current class, ${class_}, and the class loader ${aLoader_} for interface ${a_} " + disagree + "${type_} used in the signature"},
	}
	loadConstraint = jdk.Wording{
		{Since: 9, Class: throw.LinkageError, Text: violation + ": loader ${loader} wants to load ${kind} ${class}. " +
			"A different ${promisedKind} with the same name was previously loaded by ${promisedLoader}. (${promisedHome})"},
		{Since: 8, Class: throw.LinkageError, Text: violation + `: loader (instance of ${loader_}) previously initiated loading for a different type with name "${class_}"`},
	}
)

const (
	violation = "loader constraint violation"
	disagree  = "have different Class objects for the type "
)
