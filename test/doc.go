// Package test has the suites that run the gojava binary, mostly beside the JDK's own java.
// testdata/java/README.md says how to run them and add to them.
package test
