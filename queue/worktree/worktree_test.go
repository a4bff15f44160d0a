package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/internal/testing/testenv"
	"lineup/queue/api"
	"lineup/queue/outcome"
)

// A project is a user's repository, with a store beside it.
type project struct {
	t     testing.TB
	dir   string
	store *Store
	rows  int
}

func newProject(t testing.TB, setUp string) *project {
	t.Helper()
	testenv.Program(t, "git")
	root := physical(t.TempDir())
	p := &project{t: t, dir: root + "/project", store: Open(root + "/snapshots")}
	p.must(os.Mkdir(p.dir, 0o700))
	p.sh("git init -q --template= .; mkdir .git/info; " + setUp)
	return p
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) sh(script string) {
	p.t.Helper()
	const identity = `git() { command git -c user.name=u -c user.email=u@example.com -c protocol.file.allow=always "$@"; }; `
	command := exec.Command("sh", "-ec", identity+script)
	command.Dir = p.dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(p.dir)}
	if out, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (p *project) newName() string {
	p.rows++
	return fmt.Sprint("r", p.rows)
}

func (p *project) tryRow(work func()) (string, outcome.Changes, error) {
	p.t.Helper()
	before, err := p.store.Take(p.dir)
	p.must(err)
	work()
	name := p.newName()
	after, err := p.store.Take(p.dir)
	if err != nil {
		return name, outcome.Changes{}, err
	}
	changes, err := p.store.Record(name, before, after)
	return name, changes, err
}

// row runs a script between two snapshots, and returns its receipt's name.
func (p *project) row(script string) (string, outcome.Changes) {
	p.t.Helper()
	name, changes, err := p.tryRow(func() { p.sh(script) })
	p.must(err)
	return name, changes
}

func (p *project) undo(name string) (string, error) {
	p.t.Helper()
	receipt, err := p.store.Find(name)
	p.must(err)
	newName := p.newName()
	_, err = p.store.Undo(receipt, newName)
	return newName, err
}

// files returns every file below dir, less those of any repository there.
func (p *project) files(dir string) map[string]file {
	p.t.Helper()
	top := filepath.Join(p.dir, dir)
	all := map[string]file{}
	p.must(filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git" && path != top:
			return fs.SkipDir
		case !entry.IsDir():
			all[strings.TrimPrefix(path, top+"/")], err = readFile(path)
		}
		return err
	}))
	return all
}

func (p *project) has(dir string, want map[string]file) {
	p.t.Helper()
	if got := p.files(dir); !maps.Equal(got, want) {
		p.t.Fatalf("%s has\n%q\nnot\n%q", dir, got, want)
	}
}

const committed = "seq 30 >a; echo b >b; mkdir d; echo c >d/c; git add .; git commit -qm first; "

func TestUndoReversesEveryKindOfChangeAndCanBeUndone(t *testing.T) {
	tests := []struct {
		name, setUp, row string
		files            int
	}{
		{"new and deleted", committed, "mkdir -p x/y; echo new >x/y/z; rm -r d", 2},
		{"renamed", committed, "mv a renamed", 1},
		{"binary", `printf 'a\0b' >bin`, `printf 'a\0c' >bin`, 1},
		{"executable", committed + "chmod +x b", "chmod +x a; chmod -x b", 2},
		{"symlinks", committed + "ln -s a link", "ln -sf nowhere link; rm b; ln -s a b", 2},
		{"a file for a directory", committed, "rm -r d b; echo file >d; mkdir b; echo inside >b/e", 4},
		{"a symlink for a directory", committed + "mkdir e; echo other >e/c", "rm -r d; ln -s e d", 2},
		{"odd names", "", `echo 1 >'-a "b" \c'; echo 2 >"$(printf 'x\ny')"; echo 3 >':*'`, 3},
		{"no commit", "echo 1 >a", "echo 2 >a", 1},
		{"a commit", committed, "echo more >>a; git commit -qam second", 1},
		{"staged and unstaged work", committed + "echo 1 >>b; git add b; echo 2 >>b", "git checkout -q HEAD b", 1},
		{"line endings", `echo '* text=auto' >.gitattributes; printf 'a\r\n' >crlf; git add . 2>&1`, `printf 'b\n' >crlf`, 1},
		{"filters and hooks", committed + `echo '* filter=f' >.gitattributes; git config filter.f.clean 'touch .git/ran; cat'
			mkdir .git/hooks; echo 'touch .git/ran' >.git/hooks/post-index-change; chmod +x .git/hooks/*`, "echo 2 >b", 1},
		{"tracked although ignored", committed + "echo b >.gitignore", "echo 2 >b", 1},
		{"a submodule", committed + "git clone -q . ../lib; git submodule -q add ../lib sub", "echo 2 >sub/b; echo new >sub/new", 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, test.setUp)
			before := p.files(".")
			repository := p.files(".git")
			name, changes, err := p.tryRow(func() {
				p.has(".git", repository)
				p.sh(test.row)
				repository = p.files(".git")
			})
			p.must(err)
			after := p.files(".")
			if changes.Files != test.files {
				t.Errorf("it counts %s, not %d files", changes, test.files)
			}
			redo, err := p.undo(name)
			p.must(err)
			p.has(".", before)
			_, err = p.undo(redo)
			p.must(err)
			p.has(".", after)
			p.has(".git", repository)
		})
	}
}

func TestALinkedWorktreeHasItsOwnSnapshots(t *testing.T) {
	p := newProject(t, committed+"git worktree add -q inner; echo secret >.git/info/exclude")
	if _, changes := p.row("echo 2 >inner/b"); changes.Files != 0 {
		t.Errorf("the outer work tree has %s", changes)
	}
	p.dir += "/inner"
	name, changes := p.row("echo 3 >b; echo x >secret")
	if changes != (outcome.Changes{Known: true, Files: 1, Added: 1, Removed: 1}) {
		t.Errorf("the inner one has %s", changes)
	}
	_, err := p.undo(name)
	p.must(err)
	p.sh(`test "$(cat b)" = 2; test -e secret`)
}

func TestIgnoredFilesAreNeitherKeptNorDeleted(t *testing.T) {
	p := newProject(t, committed+"printf '.env\nbuild/\n' >.gitignore; echo key >.env; mkdir build; echo o >build/o; echo n >notes")
	before := p.files(".")
	name, changes := p.row("echo notes >.gitignore")
	if changes.Files != 1 {
		t.Errorf("it counts %s", changes)
	}
	_, err := p.undo(name)
	p.must(err)
	p.has(".", before)
	if _, changes := p.row("echo other >.env"); changes.Files != 0 {
		t.Errorf("a file that is ignored again is still followed: %s", changes)
	}
}

func TestUndoChangesNothingIfAnythingIsInTheWay(t *testing.T) {
	tests := map[string]struct{ row, later string }{
		"the same line":               {"echo 2 >b", "echo 3 >b"},
		"a new file that was edited":  {"echo 1 >new", "echo 2 >>new"},
		"a deleted file that is back": {"rm b", "echo other >b"},
		"a directory":                 {"rm b", "mkdir b; echo mine >b/x"},
		"a symlink to a directory":    {"rm -r d", "mkdir ../outside; ln -s ../outside d"},
		"a binary file":               {`printf '\0' >>a`, "echo more >>a"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, committed)
			receipt, _ := p.row("echo also >0; " + test.row)
			p.sh(test.later)
			before := p.files(".")
			_, err := p.undo(receipt)
			if _, isConflict := errors.AsType[Conflict](err); !isConflict {
				t.Errorf("got %v", err)
			}
			p.has(".", before)
		})
	}
}

func TestAFileThatChangesDuringAnUndoTakesItAllBack(t *testing.T) {
	p := newProject(t, "echo 1 >a; echo edited >b")
	before := p.files(".")
	err := p.store.treeAt(p.dir).apply([]edit{
		{name: "a", from: file{regular, "1\n"}, to: file{mode: absent}},
		{name: "b", from: file{regular, "as it was read\n"}, to: file{regular, "old\n"}},
	})
	if err == nil {
		t.Error("it went ahead")
	}
	p.has(".", before)
}

// Every line is unique, so a line shows whose change it is.
func TestUndoNeverLosesAnotherChange(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := newProject(t, "for f in f0 f1 f2; do seq -f $f-%g 30 >$f; done")
		type work struct{ before, after map[string]bool }
		rows := map[string]work{}
		for range 4 {
			p.editAtRandom(random) // the user, between rows
			before := p.lines()
			name, _, err := p.tryRow(func() { p.editAtRandom(random) })
			p.must(err)
			rows[name] = work{before, p.lines()}
		}
		for _, name := range slices.Sorted(maps.Keys(rows)) {
			p.editAtRandom(random)
			files := p.files(".")
			want := p.lines()
			_, err := p.undo(name)
			outcomes[err == nil]++
			if err != nil {
				p.has(".", files)
				continue
			}
			row := rows[name]
			maps.DeleteFunc(want, func(line string, _ bool) bool { return row.after[line] && !row.before[line] })
			for line := range row.before {
				if !row.after[line] {
					want[line] = true
				}
			}
			if got := p.lines(); !maps.Equal(got, want) {
				t.Fatalf("seed %d, %s: got\n%v\nnot\n%v", seed, name, got, want)
			}
		}
	}
	if outcomes[true] < 10 || outcomes[false] < 5 {
		t.Errorf("too few undos went ahead, or too few were refused: %v", outcomes)
	}
}

// lines returns every line of every file, after its file's name.
func (p *project) lines() map[string]bool {
	all := map[string]bool{}
	for name, f := range p.files(".") {
		for line := range strings.Lines(f.content) {
			all[name+":"+strings.TrimSpace(line)] = true
		}
	}
	return all
}

func (p *project) editAtRandom(random *rand.Rand) {
	path := filepath.Join(p.dir, fmt.Sprint("f", random.IntN(5)))
	old, err := os.ReadFile(path)
	if err == nil && random.IntN(8) == 0 {
		p.must(os.Rename(path, fmt.Sprint(path, "-", random.Uint32())))
		return
	}
	lines := slices.Collect(strings.Lines(string(old)))
	from := random.IntN(len(lines) + 1)
	to := min(len(lines), from+random.IntN(3))
	lines = slices.Replace(lines, from, to, fmt.Sprintln(random.Uint64()))
	p.must(os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600))
}

func TestLimits(t *testing.T) {
	p := newProject(t, "seq 1000 >large")
	p.store.limits.file = 100
	p.store.limits.snapshot = 150
	if _, changes := p.row("echo 1 >small"); changes.Files != 1 {
		t.Errorf("beside a large file, it counts %s", changes)
	}
	for _, script := range []string{"echo more >>large", "seq 1000 >small", "rm large", "seq 30 >x; seq 30 >y"} {
		if _, changes, err := p.tryRow(func() { p.sh(script) }); err == nil || changes.Known {
			t.Errorf("%s has a snapshot", script)
		}
	}
}

func TestAReceiptKnowsWhetherItsRowMovedHead(t *testing.T) {
	p := newProject(t, "echo one > a")
	for _, c := range []struct {
		script string
		moved  bool
	}{
		{"echo two > a", false},
		{"echo three > a; git add a; git commit -qm three", true},
		{"echo four > a", false},
	} {
		name, _ := p.row(c.script)
		receipt, err := p.store.Find(name)
		p.must(err)
		if receipt.MovedHead != c.moved {
			t.Errorf("after %s, MovedHead is %t", c.script, receipt.MovedHead)
		}
	}
}

func TestAnEmptyDotGitMakesNoWorkTree(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.TempDir()).Take(dir); !errors.Is(err, api.ErrNoWorkTree) {
		t.Errorf("the error is %v", err)
	}
}

func TestWhereThereIsNoSnapshot(t *testing.T) {
	p := newProject(t, "mkdir build; echo x >build/x; echo build >.gitignore")
	if _, err := p.store.Take(filepath.Dir(p.dir)); !errors.Is(err, api.ErrNoWorkTree) || exists(p.store.dir) {
		t.Errorf("outside a work tree: %v", err)
	}
	if _, err := p.store.Take(p.dir + "/build"); !errors.Is(err, errIgnored) {
		t.Errorf("in an ignored directory: %v", err)
	}
	if _, err := Open(p.dir + "/state").Take(p.dir); !errors.Is(err, errHoldsState) {
		t.Errorf("around the state directory: %v", err)
	}
}

func TestOldAndLargeSnapshotsAreDeleted(t *testing.T) {
	p := newProject(t, "")
	old, _ := p.row("echo 1 >a")
	recent, _ := p.row("echo 2 >a")
	then := time.Now().Add(-p.store.limits.age - time.Hour)
	p.must(os.Chtimes(p.store.treeAt(p.dir).path("refs", "receipts", old), then, then))
	p.store.Tidy()
	if _, err := p.store.Find(old); !errors.Is(err, errExpired) {
		t.Errorf("the old receipt: %v", err)
	}
	_, err := p.undo(recent)
	p.must(err)

	p.store.limits.store = 1
	p.store.tidy()
	if left := p.store.repositories(); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
	if _, changes := p.row("echo 3 >a"); changes.Files != 1 {
		t.Errorf("afterwards, it counts %s", changes)
	}
}

// BenchmarkUnchanged compares a snapshot of 100,000 unchanged files with git status.
func BenchmarkUnchanged(b *testing.B) {
	p := newProject(b, "")
	then := time.Now().Add(-time.Hour) // git reads files that are as new as its index
	for d := range 1000 {
		dir := filepath.Join(p.dir, fmt.Sprint("d", d))
		p.must(os.Mkdir(dir, 0o700))
		for f := range 100 {
			path := filepath.Join(dir, fmt.Sprint("f", f))
			p.must(os.WriteFile(path, fmt.Append(nil, "file ", f), 0o600))
			p.must(os.Chtimes(path, then, then))
		}
	}
	p.sh("git add .; git -c gc.auto=0 commit -qm all")
	take := func() {
		_, err := p.store.Take(p.dir)
		p.must(err)
	}
	first := timeOf(take)
	var status, snapshot time.Duration
	for b.Loop() {
		status += timeOf(func() { p.sh("git status") })
		snapshot += timeOf(take)
	}
	ratio := float64(snapshot) / float64(status)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(first.Seconds(), "s-first")
	b.ReportMetric(float64(status.Milliseconds())/float64(b.N), "ms/status")
	b.ReportMetric(float64(snapshot.Milliseconds())/float64(b.N), "ms/snapshot")
	b.ReportMetric(ratio, "ratio")
	if ratio > 2 {
		b.Errorf("a snapshot costs %.2f times git status", ratio)
	}
}

func timeOf(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

func TestUndoNeverRemovesAFileThatWasMovedInFromWhereNoSnapshotLooks(t *testing.T) {
	const setUp = committed + "echo .env >.gitignore; echo secret | tee .env >../outside; touch -t 202001010000 .env ../outside; "
	for script, name := range map[string]string{
		"mv .env d/app.env; echo 1 >>a": "d/app.env",
		"mv ../outside b; echo 1 >>a":   "b",
	} {
		p := newProject(t, setUp)
		receipt, _ := p.row(script)
		afterRow := p.files(".")
		if _, err := p.undo(receipt); !errors.Is(err, MovedIn(name)) {
			t.Fatalf("%s: %v", script, err)
		}
		p.has(".", afterRow)
	}
}

func TestUndoOfARenameKeepsAnOldFilePrivate(t *testing.T) {
	p := newProject(t, committed+"chmod 600 b; touch -t 202001010000 b")
	receipt, _ := p.row("mv b d/key")
	_, err := p.undo(receipt)
	p.must(err)
	p.sh(`test -n "$(find b -perm 600)"`)
}
