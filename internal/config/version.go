package config

// Version is gojava's own. The Makefile reads it from this line to name the archives.
const Version = "0.2.0"
