package world

import (
	"cmp"
	"slices"

	"gojava/internal/class"
	"gojava/internal/config"
	"gojava/internal/explain/search"
	"gojava/internal/heap"
	"gojava/internal/loader"
)

// defineLoaders makes the built-in loaders and their modules.
func (w *World) defineLoaders(h *heap.Heap, cfg *config.Config) (err error) {
	tiers := w.Path.Tiers()
	w.loading, err = loader.New(h, tier{w, tiers[0]}, loader.Options{
		Options: class.Options{Release: cfg.JDK.Release, Preview: cfg.Preview}, VerifyRest: cfg.Verify != config.VerifyNone,
	})
	if err != nil {
		return err
	}
	w.classes = w.loading.Classes
	middle := w.classes.NewPathLoader(tiers[1], w.classes.Boot, tier{w, tiers[1]})
	w.App = w.classes.NewPathLoader(tiers[2], middle, tier{w, tiers[2]})

	t, err := w.NewThread()
	if err != nil {
		return err
	}
	defer t.Exit()
	if err := t.Startup(); err != nil || w.Path.Modules == nil {
		return err
	}
	return w.defineModules(t, map[string]*class.Loader{tiers[0]: w.classes.Boot, tiers[1]: middle, tiers[2]: w.App})
}

// defineModules does what the library does when it boots.
func (w *World) defineModules(t *loader.Context, loaders map[string]*class.Loader) error {
	for _, l := range loaders {
		if err := w.identify(t, l.Unnamed); err != nil {
			return err
		}
	}
	described, defined := w.Path.Modules.All(), map[string]*class.Module{}
	for _, d := range described {
		m := &class.Module{Name: d.Name, Location: d.Source(), Loader: loaders[d.Loader], Open: d.Open}
		// A package that is split or prohibited is not the module's.
		packages := slices.DeleteFunc(slices.Clone(d.Packages), func(pkg string) bool { return w.Path.Modules.Owner(pkg+"/") != d })
		if err := w.identify(t, m); err != nil {
			return err
		}
		if err := t.DefineModule(m, packages); err != nil {
			return err
		}
		defined[d.Name] = w.classes.ModuleOf(m.Object)
	}
	for _, d := range described {
		if err := w.connect(d, defined); err != nil {
			return err
		}
	}
	return nil
}

// identify gives a module an object, which stands in for its java.lang.Module.
func (w *World) identify(t *loader.Context, m *class.Module) (err error) {
	if m.Object, err = t.Allocate(w.classes.Known.Object); err == nil {
		w.objects = append(w.objects, m.Object)
	}
	return err
}

// connect adds what a module reads and exports. To the VM, a package that is open is exported.
func (w *World) connect(d *search.Module, defined map[string]*class.Module) (err error) {
	m := defined[d.Name]
	for _, other := range d.Reads {
		m.AddReads(defined[other.Name])
	}
	if d.ReadsUnnamed {
		m.AddReads(nil)
	}
	for _, export := range slices.Concat(d.Exports, d.Opens) {
		if w.Path.Modules.Owner(export.Package+"/") != d {
			continue
		}
		if len(export.To) == 0 {
			err = cmp.Or(err, m.Export(export.Package, nil))
		}
		for _, target := range export.To {
			if target == search.AllUnnamed {
				err = cmp.Or(err, m.ExportToUnnamed(export.Package))
			} else if defined[target] != nil {
				err = cmp.Or(err, m.Export(export.Package, defined[target]))
			}
		}
	}
	return err
}
