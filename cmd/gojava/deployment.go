package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/config"
	"gojava/internal/explain/search"
)

// This file turns what which and check are given into the places of a program as it is deployed.

const classPathProperty = "java.class.path"

// deploy completes the path with the places of an application. Archive is the operand that names one,
// and main the value of --main; either may be empty.
func (in *inspection) deploy(archive, main string) (err error) {
	cfg := &in.config
	classPath, _ := cfg.Properties.Get(classPathProperty)
	hasClassPath := classPath != "" && classPath != "."
	_, hasModulePath := cfg.Properties.Get("jdk.module.path")
	_, addsModules := cfg.Properties.Get("jdk.module.addmods.0")
	switch {
	case archive != "":
		return in.deployArchive(archive, hasClassPath)
	case hasModulePath && !addsModules && !hasClassPath && cfg.Mode == 0 && main == "":
		// No run has such a command line, so it asks about the module path as a whole.
		cfg.Mode = config.ModeModule
		cfg.Properties.Set("jdk.module.addmods.0", "ALL-MODULE-PATH")
		cfg.Properties.Set(classPathProperty, "")
		in.path, err = search.New(cfg)
		return err
	}
	in.path.Launch(cfg, main)
	return nil
}

func (in *inspection) deployArchive(archive string, hasClassPath bool) (err error) {
	cfg, root := &in.config, in.path.Open(archive)
	manifest := root.Manifest()
	isLaunched := manifest.Get("Start-Class") != "" && !hasClassPath
	switch {
	case cfg.Mode != 0 || root.IsFolder() && !in.path.IsApplication(archive) || root.Dead != "" && !slices.Contains([]string{".jar", ".war", ".ear"}, filepath.Ext(archive)):
		return usageError(in.cmd, "%q is no option; name a path with -cp, a JAR with -jar and a class with --main", archive)
	case root.Dead != "" && (!hasClassPath || filepath.Ext(archive) != ".jar"):
		return fmt.Errorf("%s %s", archive, root.Dead)
	case (!isLaunched || root.IsNested()) && in.path.Deploy(archive, hasClassPath):
		return nil
	case hasClassPath:
		return usageError(in.cmd, "%q is no web application, so -cp cannot name its container; join JARs with colons, and quote a wildcard, as in -cp 'lib/*'", archive)
	case root.IsNested() || strings.HasSuffix(archive, ".ear"):
		return fmt.Errorf("of what is inside an archive, it takes only a web application, as in '%s'", exampleWithin(root))
	case manifest.MainClass() != "" && !root.IsFolder():
		cfg.Mode, cfg.Main = config.ModeJar, archive
	}
	cfg.Properties.Set(classPathProperty, archive)
	if in.path, err = search.New(cfg); err == nil {
		in.path.Launch(cfg, "")
	}
	return err
}

// exampleWithin names a WAR in an archive.
func exampleWithin(archive *search.Place) string {
	for file := range archive.Files() {
		if strings.HasSuffix(file, ".war") {
			return archive.Name + "!/" + file
		}
	}
	return "shop.ear!/web.war"
}

// mainClass returns the class whose main method starts the program, or "". Named is the value of --main.
func (in *inspection) mainClass(named string) string {
	if app := in.path.Application; app != nil && (named == "" || named == app.Launcher) {
		return app.Start
	}
	main := cmp.Or(named, className(search.Manifest(&in.config).MainClass()))
	if in.config.Mode == config.ModeModule {
		_, class, _ := strings.Cut(in.config.Main, "/")
		if m := in.path.Modules.Main; m != nil {
			class = cmp.Or(class, m.MainClass)
		}
		main = cmp.Or(main, className(class))
	}
	return main
}
