package check

import (
	"cmp"

	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/jdk"
	"gojava/internal/loader"
)

// defineLoaders makes the built-in loaders and their modules.
func (w *world) defineLoaders(h *heap.Heap, cfg *config.Config) (err error) {
	tiers := w.path.Tiers()
	w.loading, err = loader.New(h, tier{w, tiers[0]}, loader.Options{
		Options: class.Options{Release: jdk.Release(cfg.JDK.Release), Preview: cfg.Preview}, VerifyRest: cfg.Verify != config.VerifyNone,
	})
	if err != nil {
		return err
	}
	w.classes = w.loading.Classes
	middle := w.classes.NewPathLoader(tiers[1], w.classes.Boot, tier{w, tiers[1]})
	w.app = w.classes.NewPathLoader(tiers[2], middle, tier{w, tiers[2]})

	t, err := w.newThread()
	if err != nil {
		return err
	}
	defer t.Exit()
	if err := t.Startup(); err != nil || w.path.Modules == nil {
		return err
	}
	return w.defineModules(t, map[string]*loader.Loader{tiers[0]: w.classes.Boot, tiers[1]: middle, tiers[2]: w.app})
}

// defineModules does what the library does when it boots. The JDK's modules are not what is being
// checked, so each may use all of the others.
func (w *world) defineModules(t *loader.Context, loaders map[string]*loader.Loader) (err error) {
	identify := func(m *loader.Module) {
		if err == nil {
			m.Object, err = t.Allocate(w.classes.Known.Object)
			w.objects = append(w.objects, m.Object)
		}
	}
	for _, l := range loaders {
		identify(l.Unnamed)
	}
	described := w.path.Modules.All()
	modules := make([]*loader.Module, len(described))
	for i, d := range described {
		m := &loader.Module{Name: d.Name, Location: "jrt:/" + d.Name, Loader: loaders[d.Loader]}
		identify(m)
		if err == nil {
			err = t.DefineModule(m, d.Packages)
		}
		if err != nil {
			return err
		}
		modules[i] = w.classes.ModuleOf(m.Object)
	}
	for i, m := range modules {
		for _, pkg := range described[i].Exports {
			err = cmp.Or(err, m.Export(pkg, nil))
		}
		m.AddReads(nil)
		for _, other := range modules {
			m.AddReads(other)
			for _, pkg := range described[i].Packages {
				err = cmp.Or(err, m.Export(pkg, other))
			}
		}
	}
	return err
}
