// Package home makes a folder that is shaped like a JDK, and whose programs all run on gojava.
//
// For JDK 17 in /jdk, a home is
//
//	gojava-home.json                  the marker: which JDK, and what gojava made here
//	bin/java                          a copy of gojava
//	bin/javac, bin/jar, ...           hard links to that copy
//	lib, conf, release, ...           symbolic links to /jdk/lib, /jdk/conf, /jdk/release, ...
//
// JDK 8 has the same once more in jre. To package jdk a home is a JDK like any other, so java.home
// names it, and a program that starts java.home/bin/java gets gojava.
//
// The programs are files and not symbolic links, because scripts and build tools resolve the links
// of a java to find its JDK. So does gojava: as with the JDK's launchers, the path of the running
// executable tells the tool and the home, whatever the name it was started by ([Running]).
//
// # Making a home again
//
// [Make] compares three things for each path: what it wants there, what is there, and what the marker
// says that it made. It replaces or removes only what it made. It records a thing in the marker before
// it makes it, so that an interrupted run leaves nothing that looks like the user's, and it renames
// each thing into place, so that programs can start from the home meanwhile. A lock on the folder
// keeps several runs apart.
package home
