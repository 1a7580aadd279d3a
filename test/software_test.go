package test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// TestSoftware gives other people's programs the jobs in testdata/software, under java and under gojava.
// A job gets the launcher as $JAVA, and a folder for JAVA_HOME as $JDK.
func TestSoftware(t *testing.T) {
	release, err := strconv.Atoi(os.Getenv("GOJAVA_TEST_SOFTWARE"))
	if err != nil {
		t.Skip("takes minutes and needs Debian packages; scripts/software provides them, and runs it")
	}
	j := jdktest.Release(t, jdk.Release(release))
	scripts, err := filepath.Glob("../testdata/software/*/job.sh")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no jobs: %v", err)
	}
	for _, script := range scripts {
		folder := filepath.Dir(script)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, j).with("PATH=" + filepath.Dir(j.Tool("java")) + ":" + os.Getenv("PATH"))
			job := func(launcher, home string) outcome {
				sh.must(os.RemoveAll(sh.dir))
				sh.must(os.CopyFS(sh.dir, os.DirFS(folder)))
				return sh.with("JAVA="+launcher, "JDK="+home).run("bash", "-eo", "pipefail", "job.sh")
			}
			want := job(j.Tool("java"), j.Home)
			if want.status != 0 || want.stdout == "" {
				t.Fatalf("the job is broken: under java it gave %+v", want)
			}
			sh.expect(job(sh.link("gojava"), sh.home(t.TempDir())), want, false)
		})
	}
}
