package check

import (
	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/check/finding"
	"gojava/internal/explain/search"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// checkSignatures finds the signed JARs that a loader would refuse. Used has the places that supply a class
// which the check has met, with the names of those classes.
func (c *checker) checkSignatures(used map[*search.Place][]string) {
	adviser := c.adviser()
	for _, place := range c.Path.Places {
		if place.Provided || place.Loader == trace.BootstrapLoader { // That loader verifies nothing.
			continue
		}
		for _, signature := range place.Signatures() {
			signature = place.Verify(signature)
			if signature.IsBroken() {
				c.brokenSignature(place, signature, used[place])
			} else if !signature.Weak && !place.IsNested() {
				c.checkAdded(adviser, place, signature, used[place])
			}
		}
	}
}

func (c *checker) brokenSignature(place *search.Place, s search.Signature, used []string) {
	f := &finding.Finding{Kind: finding.BrokenSignature, Source: place.Name, Subject: s.File, Error: throw.SecurityException.String()}
	f.Advice = advice.BrokenSignature(place, s)
	fails := s.ManifestDiffers && len(used) > 0 || intersects(s.Changed, used)
	if s.Weak {
		f.Notes = append(f.Notes, "It uses only SHA-1, which a recent JDK ignores.")
	}
	c.judge(fails && !s.Weak && !place.IsNested(), f) // Whether a nested JAR is verified is up to its launcher or container.
}

// checkAdded finds a class that was added to one of a JAR's packages after it was signed.
func (c *checker) checkAdded(adviser *advice.Adviser, place *search.Place, s search.Signature, used []string) {
	signed, packages := place.Signed(s), map[string]bool{}
	for _, name := range used {
		if signed[name+".class"] {
			packages[classfile.PackageOf(name)] = true
		}
	}
	for _, name := range used {
		if signed[name+".class"] || !packages[classfile.PackageOf(name)] {
			continue
		}
		if added, _ := c.Path.CopyIn(place, name+".class"); !signed[added.File] { // It may be a version for this release.
			class := classfile.BinaryName(name)
			c.mixedSigners(adviser, place, class, classfile.PackageOfBinary(class), class)
		}
	}
}

// intersects reports whether one of some files is that of one of some classes.
func intersects(files, classes []string) bool {
	wanted := map[string]bool{}
	for _, file := range files {
		wanted[file] = true
	}
	for _, name := range classes {
		if wanted[name+".class"] {
			return true
		}
	}
	return false
}

// checkSigners finds a package that one loader would take from a signed place and from an unsigned one.
func (c *checker) checkSigners(pkg string, places []*search.Place) {
	for _, signed := range places {
		signatures := signed.Signatures()
		if len(signatures) == 0 || signed.IsNested() || signed.Loader == trace.BootstrapLoader {
			continue
		}
		for _, other := range places {
			if other.Loader != signed.Loader || other.InJDK || other.Module != nil || len(other.Signatures()) > 0 {
				continue
			}
			if s := signed.Verify(signatures[0]); s.Weak || s.IsBroken() {
				break
			}
			name := classfile.BinaryName(pkg)
			c.mixedSigners(c.adviser(), signed, name, name, "")
			return
		}
	}
}

func (c *checker) mixedSigners(adviser *advice.Adviser, signed *search.Place, subject, pkg, class string) {
	f := &finding.Finding{Kind: finding.BrokenSignature, Source: signed.Name, Subject: subject, Error: throw.SecurityException.String()}
	f.Advice, _ = adviser.MixedSigners(c.Path, pkg, class)
	c.judge(c.reach != nil, f) // Without a main class, it is not known that classes of both kinds are loaded.
}
