package e2e

import (
	"debug/elf"
	"debug/macho"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

// run runs a script outside the checkout, with the toolchain of these tests.
func run(t *testing.T, dir, script string) string {
	t.Helper()
	checkout, err := filepath.Abs("../..")
	must(t, err)
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CHECKOUT="+checkout)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// drainsTheDemo checks an installed lineup.
func drainsTheDemo(w *world, lineup string) {
	w.t.Helper()
	w.write(w.root+"/journal", "")
	w.launch(lineup + " demo")
	w.enter("one [slow 1]", "!note installed", "two [slow 0]", "/exit")
	w.expect("installed")
	w.see("> two", "> /exit", outerPrompt)
}

func TestAReleaseInstallsAndRuns(t *testing.T) {
	testenv.Program(t, "dpkg-deb")
	if testenv.Tools() == "" {
		testenv.Missing(t, "the time to build for four platforms")
	}
	w := newWorld(t, "bash").open()
	run(t, w.work, `"$CHECKOUT/scripts/release" 1.2.3 dist; cd dist; sha256sum -c SHA256SUMS; for a in *.tar.gz; do tar -xzf "$a"; done
		dpkg-deb -x lineup_1.2.3_`+runtime.GOARCH+`.deb deb; dpkg-deb --info lineup_1.2.3_arm64.deb`)
	for _, arch := range []string{"amd64", "arm64"} {
		linux, err := elf.Open(w.work + "/dist/lineup_1.2.3_linux_" + arch + "/bin/lineup")
		must(t, err)
		if linux.Section(".interp") != nil {
			t.Errorf("the %s binary is not static", arch)
		}
		mac, err := macho.Open(w.work + "/dist/lineup_1.2.3_darwin_" + arch + "/bin/lineup")
		must(t, err)
		if !strings.EqualFold(mac.Cpu.String(), "cpu"+arch) {
			t.Errorf("the %s binary is for %s", arch, mac.Cpu)
		}
	}
	for _, prefix := range []string{"dist/lineup_1.2.3_linux_" + runtime.GOARCH, "dist/deb/usr"} {
		got := run(t, w.work+"/"+prefix, "bin/lineup --version; gzip -dc share/man/man1/lineup.1.gz; cat share/*sh*/*/*lineup*")
		if !inOrder(got, "lineup version 1.2.3", ".TH lineup 1", "exit-when-done", "restore", "complete -o", "complete -c", "#compdef") {
			t.Errorf("%s holds:\n%s", prefix, got)
		}
		drainsTheDemo(w, prefix+"/bin/lineup")
		w.enter("clear")
	}
}

func TestInstallingFromAGitURL(t *testing.T) {
	testenv.Program(t, "git")
	if testenv.Tools() == "" {
		testenv.Missing(t, "a git checkout")
	}
	w := newWorld(t, "bash").open()
	run(t, w.work, `git -c safe.directory='*' clone -q "file://$CHECKOUT" lineup; cd lineup; GOBIN="$PWD/../gobin" go install .`)
	drainsTheDemo(w, "gobin/lineup")
}
