package check

import (
	"cmp"

	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
)

// checkBootLayer reports why the module system would not start, and whether it would.
func (c *checker) checkBootLayer() (starts bool) {
	if c.Path.Modules == nil || len(c.Path.Modules.Faults) == 0 {
		return true
	}
	adviser := c.adviser()
	for _, fault := range c.Path.Modules.Faults {
		f := &finding.Finding{Kind: finding.InvalidModule, Source: "the command line", Subject: fault.Name, Error: "java.lang.module.FindException", Advice: adviser.BootFault(fault)}
		if fault.Module != nil {
			f.Source = fault.Module.Source()
		}
		switch fault.Problem {
		case search.ModuleMissing:
			f.Kind = finding.MissingModule
		case search.SplitPackage:
			f.Kind, f.Error = finding.SplitPackage, "java.lang.module.ResolutionException"
		case search.ModuleCycle, search.ServiceUnseen:
			f.Error = "java.lang.module.ResolutionException"
		case search.ProhibitedPackage:
			f.Error = "java.lang.LayerInstantiationException"
		case search.NotAModule, search.ModuleDamaged, search.ModuleTooNew:
			f.Subject = cmp.Or(fault.Module.Name, f.Source)
		}
		c.report(f)
	}
	c.leftUnread("every class", "The JVM would not start with these modules.")
	return false
}
