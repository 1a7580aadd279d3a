package launch

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/jdk"
)

// bootPathOption takes the three forms of -Xbootclasspath with JDK 8's meaning, on every release.
func (b *builder) bootPathOption(text string) error {
	switch flag, path, ok := strings.Cut(text, ":"); {
	case ok && flag == "-Xbootclasspath":
		b.BootPrepend = nil
		b.BootPath = splitPath(path)
		b.BootAppend = nil
	case ok && flag == "-Xbootclasspath/a":
		b.BootAppend = append(b.BootAppend, splitPath(path)...)
	case ok && flag == "-Xbootclasspath/p":
		b.BootPrepend = append(splitPath(path), b.BootPrepend...)
	default:
		return errUnrecognized
	}
	return nil
}

// bootLibrary returns the JDK whose class library the options boot. A replaced boot path must
// hold JDK 8's, and the rest of that JDK is needed too, for its time zones, charsets and the like.
func (b *builder) bootLibrary() (jdk.JDK, error) {
	if b.BootPath == nil {
		return b.JDK, nil
	}
	path := slices.Concat(b.BootPrepend, b.BootPath, b.BootAppend)
	if library, ok := jdk.OfBootPath(path); ok && library.Supported() {
		if library.SameLibrary(b.JDK) {
			return b.JDK, nil
		}
		return library, nil
	}
	object, source, err := classpath.NewPath(path).Find("java/lang/Object.class")
	if err != nil {
		failure := initError("java/lang/NoClassDefFoundError: java/lang/Object")
		failure.Stderr = fmt.Sprintf("gojava: -Xbootclasspath: replaces the class library, and %q has no java.lang.Object.\n"+
			"To add to the boot class path instead, use -Xbootclasspath/a:\n", strings.Join(b.BootPath, ":"))
		return jdk.JDK{}, failure
	}
	const jdk8ClassVersion = 52
	if len(object) < 8 || binary.BigEndian.Uint16(object[6:]) != jdk8ClassVersion {
		return jdk.JDK{}, optionError("gojava: -Xbootclasspath: needs JDK 8's class library, and %v holds another.\n"+
			"To choose a different JDK, use --java-home", source)
	}
	if !b.JDK.Modular() {
		return b.JDK, nil
	}
	for _, installed := range jdk.Installed() {
		if !installed.Modular() {
			return installed, nil
		}
	}
	return jdk.JDK{}, optionError("gojava: %v is JDK 8's class library, which needs the rest of a JDK 8.\n"+
		"Name the rt.jar inside one, or give one with --java-home", source)
}

// addEndorsed puts the archives of -Djava.endorsed.dirs in front of the library, as JDK 8 does.
func (b *builder) addEndorsed() error {
	dirs, _ := b.get("java.endorsed.dirs")
	if dirs != "" && b.JDK.Modular() {
		return optionError("-Djava.endorsed.dirs=%s is not supported on JDK 9 and later; use -Xbootclasspath/p: or --upgrade-module-path", dirs)
	}
	for _, dir := range splitPath(dirs) {
		files, _ := os.ReadDir(dir) // A missing folder is no error.
		for _, file := range files {
			if name := strings.ToLower(file.Name()); strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".zip") {
				b.BootPrepend = append(b.BootPrepend, dir+"/"+file.Name())
			}
		}
	}
	return nil
}
