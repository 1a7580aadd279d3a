package lang

import (
	"slices"
	"strings"

	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// platformProperties fills an array whose indexes differ by release. They are constants of the
// class, named like the properties: _user_dir_NDX is the place of user.dir.
func (l *lang) platformProperties(t *java.Env, _ java.Args) (heap.Value, error) {
	raw, err := t.Statics("jdk/internal/util/SystemProps$Raw")
	if err != nil {
		return heap.Void, err
	}
	values, err := t.NewArray("[Ljava/lang/String;", int(raw.Int("FIXED_LENGTH")))
	if err != nil {
		return heap.Void, err
	}
	for _, p := range l.Platform {
		if index := "_" + strings.ReplaceAll(p.Name, ".", "_") + "_NDX"; raw.Has(index) {
			value, err := l.PathString(t, p.Value)
			if err != nil {
				return heap.Void, err
			}
			t.Heap.SetElement(values, int(raw.Int(index)), value)
		}
	}
	return values.Value(), nil
}

// vmProperties returns names and values in turn.
func (l *lang) vmProperties(t *java.Env, _ java.Args) (heap.Value, error) {
	texts, err := l.strings(t, l.Properties)
	if err != nil {
		return heap.Void, err
	}
	return native.Object(t.NewArrayOf(t.Classes.Known.String, append(texts, heap.Null, heap.Null)...))
}

func (l *lang) strings(t *java.Env, properties []config.Property) ([]heap.Ref, error) {
	texts := make([]heap.Ref, 0, 2*len(properties)+2)
	for _, p := range properties {
		for _, text := range [...]string{p.Name, p.Value} {
			s, err := l.PathString(t, text)
			if err != nil {
				return nil, err
			}
			texts = append(texts, s)
		}
	}
	return texts, nil
}

// initProperties puts the platform's properties and the VM's in one Properties object.
func (l *lang) initProperties(t *java.Env, a java.Args) (heap.Value, error) {
	properties := a[0].Ref()
	texts, err := l.strings(t, slices.Concat(l.Platform, l.Properties))
	for ; err == nil && len(texts) > 0; texts = texts[2:] {
		_, err = t.CallVirtual(properties, "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", texts[0].Value(), texts[1].Value())
	}
	return properties.Value(), err
}
