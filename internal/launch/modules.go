package launch

import (
	"slices"
	"strconv"
	"strings"

	"gojava/internal/config"
	"gojava/internal/jdk"
)

// A propertyOption is an option that the VM only hands to the class library, as a property.
type propertyOption struct {
	flag     string
	property string // If it ends in a dot, each use of the option gets the next number after it.
	since    jdk.Release
	values   string // Those allowed, if not all are.
}

func propertyOptions() []propertyOption {
	return []propertyOption{
		{flag: "--module-path", property: "jdk.module.path", since: 9},
		{flag: "--upgrade-module-path", property: "jdk.module.upgrade.path", since: 9},
		{flag: "--limit-modules", property: "jdk.module.limitmods", since: 9},
		{flag: "--add-modules", property: "jdk.module.addmods.", since: 9},
		{flag: "--add-exports", property: "jdk.module.addexports.", since: 9},
		{flag: "--add-opens", property: "jdk.module.addopens.", since: 9},
		{flag: "--add-reads", property: "jdk.module.addreads.", since: 9},
		{flag: "--patch-module", property: "jdk.module.patch.", since: 9},
		{flag: "--illegal-access", property: "jdk.module.illegalAccess", since: 9},
		{flag: "--enable-native-access", property: "jdk.module.enable.native.access.", since: 17},
		{flag: "--illegal-native-access", property: "jdk.module.illegal.native.access", since: 24, values: "allow warn deny"},
		{flag: "--sun-misc-unsafe-memory-access", property: "sun.misc.unsafe.memory.access", since: 23, values: "allow warn debug deny"},
	}
}

// reservedProperty reports whether a property may be set only through its module option.
func reservedProperty(name string) bool {
	return strings.HasPrefix(name, "jdk.module.") && slices.ContainsFunc(propertyOptions(), func(o propertyOption) bool {
		return strings.HasPrefix(name+".", strings.TrimSuffix(o.property, ".")+".")
	})
}

func (b *builder) moduleOption(text string) error {
	if text == "--show-module-resolution" && b.JDK.Modular() {
		b.set("jdk.module.showModuleResolution", "true")
		return nil
	}
	flag, value, ok := strings.Cut(text, "=")
	options := propertyOptions()
	i := slices.IndexFunc(options, func(o propertyOption) bool { return o.flag == flag && b.JDK.Release >= o.since })
	if !ok || i < 0 {
		return errUnrecognized
	}
	property := options[i].property
	switch values := options[i].values; {
	case values != "" && !listed(values, value):
		return optionError("Value specified to %s not recognized: '%s'", flag, value)
	case flag == "--illegal-access" && b.JDK.Release.IgnoresIllegalAccess():
		b.warn("Ignoring option %s; support was removed in 17.0", text)
		return nil
	case flag == "--patch-module":
		if err := b.patch(value); err != nil {
			return err
		}
	}
	if strings.HasSuffix(property, ".") {
		b.counts[property]++
		property += strconv.Itoa(b.counts[property] - 1)
	}
	b.set(property, value)
	return nil
}

func (b *builder) patch(value string) error {
	module, path, ok := strings.Cut(value, "=")
	if !ok {
		return &Error{Stdout: "Missing '=' in --patch-module specification\n", Stderr: cannotCreate}
	}
	// The library reports any other module that is patched twice.
	if module == "java.base" && slices.ContainsFunc(b.Patches, func(p config.Patch) bool { return p.Module == module }) {
		return initError("Cannot specify java.base more than once to --patch-module")
	}
	b.Patches = append(b.Patches, config.Patch{Module: module, Path: splitPath(path)})
	return nil
}
