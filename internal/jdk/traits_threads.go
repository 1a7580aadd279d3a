package jdk

// ContendedAnnotation returns the descriptor of the annotation that keeps fields from sharing cache lines.
func (r Release) ContendedAnnotation() string {
	if r.Modular() {
		return "Ljdk/internal/vm/annotation/Contended;"
	}
	return "Lsun/misc/Contended;"
}
