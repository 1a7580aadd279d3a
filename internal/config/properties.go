package config

import "slices"

// A Property is one system property.
type Property struct{ Name, Value string }

// Properties lists system properties in the order that they were first set.
type Properties []Property

// Get returns a property's value, and whether it is set.
func (p Properties) Get(name string) (string, bool) {
	if i := p.index(name); i >= 0 {
		return p[i].Value, true
	}
	return "", false
}

// Set adds a property or replaces its value.
func (p *Properties) Set(name, value string) {
	if i := p.index(name); i >= 0 {
		(*p)[i].Value = value
		return
	}
	*p = append(*p, Property{name, value})
}

func (p Properties) index(name string) int {
	return slices.IndexFunc(p, func(property Property) bool { return property.Name == name })
}
