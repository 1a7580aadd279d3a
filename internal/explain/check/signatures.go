package check

import (
	"fmt"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// checkSignatures finds the signed JARs that a loader would refuse. Used has the places that supply a class
// which the check has met, with the names of those classes.
func (c *checker) checkSignatures(used map[*search.Place][]string) {
	for _, place := range c.path.Places {
		if place.Provided || place.Loader == trace.BootstrapLoader { // That loader verifies nothing.
			continue
		}
		for _, signature := range place.Signatures() {
			if signature = place.Verify(signature); signature.IsBroken() {
				c.brokenSignature(place, signature, used[place])
			}
		}
	}
}

func (c *checker) brokenSignature(place *search.Place, s search.Signature, used []string) {
	f := &Finding{Kind: BrokenSignature, Source: place.Name, Subject: s.File, Error: throw.SecurityException.String()}
	fails := len(used) > 0
	if s.ManifestDiffers {
		f.Reason = fmt.Sprintf("%s has the signature %s, which was made for another manifest, so none of its classes can be loaded.", place.Name, s.File)
		f.Notes = []string{"That happens when a signed JAR is merged into another, or its manifest is edited."}
	} else {
		f.Reason = fmt.Sprintf("%s has changed since it was signed by %s: %s.", place.Name, s.File, firstFew(s.Changed))
		fails = intersects(s.Changed, used)
	}
	f.Fix = fmt.Sprintf("leave %s and %s out of the JAR (in a build, exclude META-INF/*.SF, *.RSA, *.DSA and *.EC), or sign it again.", s.File, s.Block)
	if s.Weak {
		f.Notes = append(f.Notes, "It uses only SHA-1, which a recent JDK ignores.")
	}
	if fails && !s.Weak && !place.IsNested() { // Whether a nested JAR is verified is up to its launcher or container.
		c.report(f)
	} else {
		c.warn(f)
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
			f := &Finding{Kind: BrokenSignature, Source: signed.Name, Subject: name, Error: throw.SecurityException.String(), Advice: advice.Advice{
				Reason: fmt.Sprintf("The package %s has signed classes in %s and unsigned ones in %s, and one loader refuses to mix them.", name, signed.Name, other.Name),
				Fix:    fmt.Sprintf("keep the package in one of them, or delete %s and %s from %s.", signatures[0].File, signatures[0].Block, signed.Name),
			}}
			if c.reach != nil {
				c.report(f)
			} else { // The program may never load classes of both.
				c.warn(f)
			}
			return
		}
	}
}

// firstFew joins the start of a list, and counts the rest.
func firstFew(items []string) string {
	const most = 3
	if len(items) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
