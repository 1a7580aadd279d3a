package test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// installed returns the first file that matches a pattern, or skips the test for want of a Debian package.
func installed(t *testing.T, pattern, debianPackage string) string {
	t.Helper()
	found, err := filepath.Glob(pattern)
	if err != nil || len(found) == 0 {
		t.Skip("needs " + debianPackage)
	}
	return found[0]
}

// expectAsJava runs a class under both VMs, after a prefix that may start a server for it.
func (s shell) expectAsJava(prefix []string, mustPrint string, args ...string) {
	s.Helper()
	under := func(vm string) outcome {
		line := slices.Concat(prefix, []string{vm}, args)
		return s.run(line[0], line[1:]...)
	}
	want := under(s.jdk.Tool("java"))
	if want.status != 0 || !strings.Contains(want.stdout, mustPrint) {
		s.Fatalf("java gave %+v, without %q", want, mustPrint)
	}
	s.expect(under(s.link("gojava")), want, false)
}

const nameServices = `import java.net.InetAddress;
import java.nio.file.*;
import java.nio.file.attribute.*;

public class Names {
    public static void main(String[] args) throws Exception {
        System.out.println(System.getProperty("user.name") + " " + System.getProperty("user.home"));
        PosixFileAttributes file = Files.readAttributes(Paths.get("Names.class"), PosixFileAttributes.class);
        UserPrincipalLookupService lookup = FileSystems.getDefault().getUserPrincipalLookupService();
        System.out.println(file.owner() + " " + file.owner().equals(lookup.lookupPrincipalByName("ada")));
        System.out.println(file.group() + " " + file.group().equals(lookup.lookupPrincipalByGroupName("analysts")));
        try {
            lookup.lookupPrincipalByName("absent");
        } catch (UserPrincipalNotFoundException e) {
            System.out.println(e);
        }
        System.out.println(InetAddress.getByName("engine.test") + " " + InetAddress.getByName("127.0.0.1").getHostName());
    }
}`

// nss_wrapper is a name service that only the C library's callers see, as LDAP is.
func TestNamesComeFromTheCLibrary(t *testing.T) {
	wrapper := installed(t, "/usr/lib/*/libnss_wrapper.so", "libnss-wrapper")
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.write("Names.java", nameServices)
		sh.tool("javac", "Names.java")
		sh.write("passwd", fmt.Sprintf("ada:x:%d:%d:Ada:/home/ada:/bin/sh\n", os.Getuid(), os.Getgid()))
		sh.write("group", fmt.Sprintf("analysts:x:%d:%sada\n", os.Getgid(), strings.Repeat("member,", 100)))
		sh.write("hosts", "127.0.0.9 engine.test\n127.0.0.1 localhost\n")
		sh = sh.with("LD_PRELOAD="+wrapper, "NSS_WRAPPER_PASSWD=passwd", "NSS_WRAPPER_GROUP=group", "NSS_WRAPPER_HOSTS=hosts")
		sh.expectAsJava(nil, "ada /home/ada\nada true\nanalysts true\n", "Names")
	})
}
