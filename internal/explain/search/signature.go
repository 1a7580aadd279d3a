package search

import (
	"bytes"
	"crypto"
	_ "crypto/sha1" // These link the digests that signatures use.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/base64"
	"slices"
	"strings"

	"gojava/internal/classpath"
)

// This file checks the digests of a signed JAR, as the JAR File Specification lays them out. A signature
// file (.SF) has digests of the manifest, and the manifest has those of the members. The signature
// block (.RSA, .DSA or .EC) signs the signature file; it is not checked here.

const manifestFile = "META-INF/MANIFEST.MF"

// A Signature is one signer's of a JAR.
type Signature struct {
	File, Block string
	// Weak is set if it uses only SHA-1. Most JDKs then take the JAR as unsigned.
	Weak bool
	// ManifestDiffers is set if the manifest is not the one that was signed. No class of the JAR loads then.
	ManifestDiffers bool
	// Changed lists the members whose content is not what was signed.
	Changed []string
}

// IsBroken reports whether a loader that verifies the JAR throws a SecurityException.
func (s Signature) IsBroken() bool { return s.ManifestDiffers || len(s.Changed) > 0 }

// Signatures returns the place's, with their files only. [Place.Verify] fills the rest in.
// It is for one goroutine at a time.
func (p *Place) Signatures() []Signature {
	if jar := p.listable(); jar != nil && p.signatures == nil {
		p.signatures = signaturesIn(jar)
	}
	return p.signatures
}

func signaturesIn(jar *classpath.Jar) []Signature {
	all := []Signature{}
	var files []string
	for name := range jar.Names() {
		if folder, file, _ := strings.Cut(name, "/"); strings.EqualFold(folder, "META-INF") && !strings.Contains(file, "/") {
			files = append(files, name)
		}
	}
	for _, file := range files {
		stem, isSignature := strings.CutSuffix(strings.ToUpper(file), ".SF")
		block := slices.IndexFunc(files, func(name string) bool {
			return isSignature && slices.Contains([]string{stem + ".RSA", stem + ".DSA", stem + ".EC"}, strings.ToUpper(name))
		})
		if block >= 0 { // Without a block, the JDK ignores the file.
			all = append(all, Signature{File: file, Block: files[block]})
		}
	}
	return all
}

// Verify compares the digests of one of the place's signatures with its manifest and members.
func (p *Place) Verify(s Signature) Signature {
	manifest, err := p.entry.Read(manifestFile)
	if err != nil {
		return s // The JDK verifies no JAR without one.
	}
	data, _ := p.entry.Read(s.File) // An unreadable one states no digest.
	signed, actual := sections(data), sections(manifest)
	s.Weak = !bytes.Contains(data, []byte("SHA-256")) && !bytes.Contains(data, []byte("SHA-384")) && !bytes.Contains(data, []byte("SHA-512"))
	stated, matches := signed[""].digest("-Digest-Manifest", manifest)
	isWhole := stated && matches
	for name, section := range signed {
		suffix := "-Digest"
		if name == "" {
			suffix = "-Digest-Manifest-Main-Attributes"
		}
		if stated, matches := section.digest(suffix, actual[name].raw); !isWhole && stated && !matches {
			s.ManifestDiffers, s.Changed = true, nil
			return s
		}
		if content, err := p.entry.Read(name); err == nil && name != "" {
			if stated, matches := actual[name].digest("-Digest", content); stated && !matches {
				s.Changed = append(s.Changed, name)
			}
		}
	}
	slices.Sort(s.Changed)
	return s
}

// Signed returns the names of the members that one of the place's signatures covers.
func (p *Place) Signed(s Signature) map[string]bool {
	data, _ := p.entry.Read(s.File) // An unreadable one covers none.
	names := map[string]bool{}
	for name := range sections(data) {
		names[name] = name != ""
	}
	return names
}

// A section is a part of a manifest or signature file.
type section struct {
	classpath.Manifest
	raw []byte // With the empty line that ends it.
}

// sections returns those of a manifest by their Name. The main one's is "".
func sections(data []byte) map[string]section {
	all, start, end := map[string]section{}, 0, 0
	for line := range bytes.Lines(data) {
		end += len(line)
		if len(bytes.TrimRight(line, "\r\n")) > 0 && end < len(data) {
			continue
		}
		switch m, err := classpath.ParseManifest(data[start:end]); {
		case start == 0:
			all[""] = section{m, data[:end]}
		case err == nil && m.Get("Name") != "":
			all[m.Get("Name")] = section{m, data[start:end]}
		}
		start = end
	}
	return all
}

// digest compares content with the strongest digest that the section states in an attribute with a suffix.
func (s section) digest(suffix string, content []byte) (stated, matches bool) {
	for _, algorithm := range []struct {
		name string
		hash crypto.Hash
	}{{"SHA-512", crypto.SHA512}, {"SHA-384", crypto.SHA384}, {"SHA-256", crypto.SHA256}, {"SHA-1", crypto.SHA1}, {"SHA1", crypto.SHA1}} {
		if want := s.Get(algorithm.name + suffix); want != "" {
			h := algorithm.hash.New()
			h.Write(content)
			return true, base64.StdEncoding.EncodeToString(h.Sum(nil)) == strings.TrimSpace(want)
		}
	}
	return false, false
}
