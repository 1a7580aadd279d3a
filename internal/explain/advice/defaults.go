package advice

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

// This file explains a library that supplies a service in place of a default, just by being on the path.

// jdkDefault returns the provider that the JDK uses for an XML service if the path has none, and whether it has one.
func jdkDefault(service string) (string, bool) {
	class, ok := map[string]string{
		"javax.xml.parsers.SAXParserFactory":       "org.apache.xerces.internal.jaxp.SAXParserFactoryImpl",
		"javax.xml.parsers.DocumentBuilderFactory": "org.apache.xerces.internal.jaxp.DocumentBuilderFactoryImpl",
		"javax.xml.transform.TransformerFactory":   "org.apache.xalan.internal.xsltc.trax.TransformerFactoryImpl",
		"javax.xml.datatype.DatatypeFactory":       "org.apache.xerces.internal.jaxp.datatype.DatatypeFactoryImpl",
		"javax.xml.validation.SchemaFactory":       "org.apache.xerces.internal.jaxp.validation.XMLSchemaFactory",
		"javax.xml.xpath.XPathFactory":             "org.apache.xpath.internal.jaxp.XPathFactoryImpl",
		"javax.xml.stream.XMLInputFactory":         "xml.internal.stream.XMLInputFactoryImpl",
		"javax.xml.stream.XMLOutputFactory":        "xml.internal.stream.XMLOutputFactoryImpl",
		"javax.xml.stream.XMLEventFactory":         "xml.internal.stream.events.XMLEventFactoryImpl",
	}[service]
	return "com.sun." + class, ok
}

// propertyOf returns the system property that chooses the provider of an XML service. Two of them end in
// the language that is asked for, of which the JDK implements one.
func propertyOf(service string) string {
	switch service {
	case "javax.xml.validation.SchemaFactory":
		return service + ":http://www.w3.org/2001/XMLSchema"
	case "javax.xml.xpath.XPathFactory":
		return service + ":http://java.sun.com/jaxp/xpath/dom"
	}
	return service
}

// replacedDefault explains a library that, just by being on the path, has supplied a service for which the
// asker has a default. That is so for the JDK's XML factories, and for code that reads only the first file.
func (a *Adviser) replacedDefault(l *Lookup, service string, in incident) (Advice, bool) {
	_, isXML := jdkDefault(service)
	if !isXML && l.Cause.Reason != trace.GetResource {
		return Advice{}, false
	}
	providers, asker := a.providers(l.Loader, service), a.placeOf(l.Asker)
	if len(providers) == 0 || a.isApplications(providers[0].Place) || asker != nil && asker.Real == providers[0].Place.Real {
		return Advice{}, false
	}
	p := providers[0]
	provider, isUsed := a.loaded(p.Class)
	ran := func(source string) bool {
		return slices.ContainsFunc(in.frames, func(f trace.Frame) bool { return f.Source == source })
	}
	isInvolved := in.chain == nil || ran(provider.Source) || ran(l.Asker.Source)
	if isXML {
		isInvolved = ran(provider.Source) && in.isRefusal()
	}
	if !isUsed || !isInvolved {
		return Advice{}, false
	}
	user := l.Asker.Name
	if a.isInJDK(l.Asker) {
		user = "the JDK"
	} else if asker != nil {
		user = asker.Name
	}
	advice := Advice{Reason: fmt.Sprintf("%s supplies the service %s.", p.Place, service)}
	advice.note("So %s took %s instead of its default.", user, p.Class)
	a.unchoose(&advice, l, service, p)
	return advice, true
}

// isRefusal reports whether the root cause is what an XML library throws for a setting that it does not know.
func (in incident) isRefusal() bool {
	return len(in.chain) > 0 && slices.ContainsFunc([]string{"IllegalArgument", "UnsupportedOperation", "NotRecognized", "NotSupported", "Configuration"},
		func(word string) bool { return strings.Contains(string(in.chain[len(in.chain)-1].Class), word) })
}

// unchoose suggests how to get the default provider of a service back.
func (a *Adviser) unchoose(advice *Advice, l *Lookup, service string, p search.Provider) {
	visible, _ := a.through(l.Loader)
	standard, isXML := jdkDefault(service)
	switch {
	case isXML:
		advice.suggest("pass -D%s=%s to get the JDK's own, or use a newer %s.", propertyOf(service), standard, p.Place.Name)
	case a.files().ClassesOf(p.Place).Count == 0:
		advice.suggest("if that is not meant, remove %s, which has no classes, from %s.", p.Place.Name, homeOf(visible, p.Place.Loader).library())
	default:
		advice.suggest("if that is not meant, put a %s%s that names the wanted provider before %s.", search.ServicesFolder, service, p.Place.Name)
	}
}

// chosen explains how a class that does not link came to be used, if it is the provider of an XML service.
func (a *Adviser) chosen(advice *Advice, class trace.Party) {
	place := a.placeOf(class)
	if a.Run == nil || place == nil {
		return
	}
	for _, l := range slices.Backward(a.Run.Lookups()) {
		service, _ := serviceOf(l.Resource)
		if _, isXML := jdkDefault(service); !isXML {
			continue
		}
		if providers := a.providers(l.Loader, service); len(providers) > 0 && providers[0].Place.Real == place.Real {
			advice.note("%s is in use because it supplies the service %s.", place.Name, service)
			a.unchoose(advice, l, service, providers[0])
			return
		}
	}
}
