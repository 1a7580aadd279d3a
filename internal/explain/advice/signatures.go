package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file explains the SecurityExceptions of signed JARs.

// Signature explains a SecurityException by its message. The class is the one being loaded, if any.
func (a *Adviser) Signature(message, class string, l *trace.Loader) (Advice, bool) {
	visible, _ := a.through(l)
	if match := regexp.MustCompile(`class "(.+)"'s signer information does not match`).FindStringSubmatch(message); match != nil {
		return a.MixedSigners(visible, classfile.PackageOfBinary(match[1]), match[1])
	}
	if !regexp.MustCompile(`signature (file|block)|digest (error|missing)`).MatchString(message) {
		return Advice{}, false
	}
	// The class's own JAR is the likeliest. Another may have been opened on the way to it.
	var holders []*search.Place
	for _, c := range visible.Copies(search.ClassFile(class)) {
		holders = append(holders, c.Place)
	}
	for _, place := range slices.Concat(holders, visible.Places) {
		for _, s := range place.Signatures() {
			s = place.Verify(s)
			if s.IsBroken() || strings.Contains(message, strings.TrimSuffix(s.File, ".SF")) {
				return BrokenSignature(place, s), true
			}
		}
	}
	return Advice{}, false
}

// BrokenSignature explains a signature that does not verify.
func BrokenSignature(place *search.Place, s search.Signature) Advice {
	unsign := fmt.Sprintf("delete %s and %s from it", s.File, s.Block)
	switch {
	case s.ManifestDiffers:
		return Advice{
			Reason: fmt.Sprintf("%s has the signature %s, which was made for another manifest than the JAR has.", place.Name, s.File),
			Notes:  []string{"That happens when a signed library is merged into another JAR, or a manifest is edited after signing."},
			Fix:    unsign + ". When merging, exclude META-INF/*.SF, *.RSA, *.DSA and *.EC.",
		}
	case len(s.Changed) > 0:
		return Advice{
			Reason: fmt.Sprintf("%s has been changed since it was signed: %s no longer matches %s.", place.Name, Some(s.Changed, 3), s.File),
			Fix:    "get the original JAR. If the change is your own, sign it again or " + unsign + ".",
		}
	}
	return Advice{
		Reason: fmt.Sprintf("In %s, %s is not the signature of %s.", place.Name, s.Block, s.File),
		Fix:    "get the original JAR. If the change is your own, sign it again or " + unsign + ".",
	}
}

// MixedSigners explains a package whose classes are not signed alike. The class is the one that is refused, if that is known.
func (a *Adviser) MixedSigners(visible *search.Path, pkg, class string) (Advice, bool) {
	advice := Advice{Reason: fmt.Sprintf("All classes of the package %s must have the same signers, but it is split:", pkg)}
	var places []*search.Place
	for _, place := range visible.Places {
		if place.InJDK || !a.files().ClassesOf(place).Packages[strings.ReplaceAll(pkg, ".", "/")] {
			continue
		}
		places = append(places, place)
		signed := "not signed"
		if all := place.Signatures(); len(all) > 0 {
			signed = "signed in " + all[0].Block
			if place.Has(search.ClassFile(class)) && !place.Signed(all[0])[search.ClassFile(class)] {
				signed += ", but not " + class
				advice.suggest("sign %s again, so that the signature covers the classes that were added.", place.Name)
			}
		}
		advice.note("  %s is %s", place.Name, signed)
	}
	if len(places) == 2 && a.standsIn(places[1], places[0]) {
		rivalArtifacts(&advice, places[0], places[1])
		a.prefer(&advice, visible, places[0], places[1])
	}
	advice.suggest("take the whole package from one JAR, or delete the signature files under META-INF of the signed ones.")
	return advice, len(places) > 0
}
