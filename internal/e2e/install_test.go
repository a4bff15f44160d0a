package e2e

import (
	"debug/buildinfo"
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

// expectEveryLicence compares an installed release's notices with the modules that its
// binary says it was built from.
func expectEveryLicence(t *testing.T, prefix string) {
	t.Helper()
	build, err := buildinfo.ReadFile(prefix + "/bin/lineup")
	must(t, err)
	notices, err := os.ReadFile(prefix + "/share/doc/lineup/THIRD-PARTY-LICENSES")
	must(t, err)
	if len(build.Deps) == 0 {
		t.Fatalf("the binary in %s names no modules", prefix)
	}

	sources := map[string]string{"Go " + build.GoVersion: run(t, "../..", "go env GOROOT")}
	for _, module := range build.Deps {
		sources[module.Path+" "+module.Version] = run(t, "../..", "go list -m -f '{{.Dir}}' "+module.Path)
		if strings.Contains(module.Path, "md2man") {
			t.Errorf("the binary in %s links %s, which it never uses", prefix, module.Path)
		}
	}
	for name, dir := range sources {
		licences, err := filepath.Glob(strings.TrimSpace(dir) + "/LICEN[CS]E*")
		must(t, err)
		if len(licences) == 0 {
			t.Errorf("%s has no licence in %s", name, dir)
		}
		for _, path := range licences {
			text, err := os.ReadFile(path)
			must(t, err)
			if !strings.Contains(string(notices), name+": "+filepath.Base(path)+"\n\n"+string(text)) {
				t.Errorf("%s lacks the licence of %s", prefix, name)
			}
		}
	}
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
	for _, prefix := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"} {
		expectEveryLicence(t, w.work+"/dist/lineup_1.2.3_"+prefix)
	}
	expectEveryLicence(t, w.work+"/dist/deb/usr")
	for _, prefix := range []string{"dist/lineup_1.2.3_linux_" + runtime.GOARCH, "dist/deb/usr"} {
		got := run(t, w.work+"/"+prefix, "bin/lineup --version; gzip -dc share/man/man1/lineup.1.gz; cat share/*sh*/*/*lineup*")
		if !inOrder(got, "lineup version 1.2.3", ".TH LINEUP 1", `exit\-when\-done`, "restore", "complete -o", "complete -c", "#compdef") {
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
