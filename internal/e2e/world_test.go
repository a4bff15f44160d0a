package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"lineup/internal/e2e/mock"
	"lineup/internal/testing/testenv"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// outerPrompt is the prompt of the shell that lineup is started from.
const outerPrompt = "outer$"

// A world is one user's machine: a home, a project, a model and a terminal.
//
// The model writes "> prompt" to the journal when it starts an answer and
// "< prompt" when it ends. Commands add their own lines with `note`.
type world struct {
	terminal
	root, home, work string
	model            *mock.Model
	url              string
}

func newWorld(t *testing.T, shell string) *world {
	t.Helper()
	root, err := os.MkdirTemp("", "w") // t.TempDir is too long for a socket
	must(t, err)
	root, err = filepath.EvalSymlinks(root)
	must(t, err)
	w := &world{root: root, home: root + "/home", work: root + "/project"}
	t.Cleanup(func() { _ = os.RemoveAll(string(control.TmpDir(w.home))) })
	t.Cleanup(func() { _ = os.RemoveAll(root) }) // an agent may still be writing its last
	w.terminal = terminal{t: t, program: testenv.Program(t, "tmux"), socket: root + "/tmux", env: []string{
		"HOME=" + w.home, "TMPDIR=" + root + "/tmp", "XDG_RUNTIME_DIR=" + root + "/run", "LANG=C.UTF-8", "TERM=xterm-256color",
		"SHELL=" + testenv.Program(t, shell), "GORACE=atexit_sleep_ms=0 log_path=" + root + "/race",
		"PATH=" + strings.Join([]string{root + "/bin", filepath.Dir(binary()), testenv.Tools() + "/bin", "/usr/bin", "/bin"}, ":"),
	}}
	for _, dir := range []string{w.work, root + "/tmp", root + "/run"} {
		must(t, os.MkdirAll(dir, 0o700))
	}
	w.write(root+"/journal", "")
	w.script("note", `echo "$*" >>`+root+"/journal")
	w.script("await", `until [ -e "$1" ]; do sleep 0.05; done`)
	w.write(w.home+"/.bashrc", "PS1='inner$ '\n")
	for _, name := range []string{".bash_profile", ".zprofile"} { // /etc/profile resets the PATH
		w.write(w.home+"/"+name, "PATH="+root+"/bin:"+testenv.Tools()+"/bin:$PATH PS1='inner$ '\n")
	}
	w.write(w.home+"/.zshrc", "PS1='inner$ '\n")
	w.write(w.home+"/.config/fish/config.fish", "set fish_greeting\nfunction fish_prompt; echo 'inner$ '; end\n")
	w.model = &mock.Model{
		Start: func(text string) { w.note("> " + strings.TrimPrefix(text, "\u2060")) },
		End:   func(text string) { w.note("< " + strings.TrimPrefix(text, "\u2060")) },
	}
	server := httptest.NewServer(w.model)
	t.Cleanup(func() {
		server.CloseClientConnections()
		_ = server.Listener.Close()
	})
	w.url = server.URL
	return w
}

func (w *world) write(path, text string) {
	w.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.work, path)
	}
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.WriteFile(path, []byte(text), 0o700))
}

func (w *world) read(path string) string {
	w.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.work, path)
	}
	text, err := os.ReadFile(path)
	must(w.t, err)
	return string(text)
}

// shell returns what a command prints, whatever its status.
func (w *world) shell(command string) string {
	cmd := exec.Command("sh", "-c", command)
	cmd.Env = w.env
	cmd.Dir = w.work
	out, _ := cmd.Output()
	return string(out)
}

func (w *world) sockets() control.Dirs { return control.Dirs{control.Dir(w.root + "/run/lineup")} }

func (w *world) script(name, body string) { w.write(w.root+"/bin/"+name, "#!/bin/sh\n"+body+"\n") }

func (w *world) configure(toml string) { w.write(w.home+"/.config/lineup/config.toml", toml) }

func (w *world) exists(name string) bool {
	_, err := os.Stat(filepath.Join(w.work, name))
	return err == nil
}

// pid reads a process ID that a script has saved.
func (w *world) pid(name string) int {
	w.t.Helper()
	n, err := strconv.Atoi(strings.TrimSpace(w.read(name)))
	must(w.t, err)
	return n
}

// open opens the terminal, with a plain shell in it.
func (w *world) open() *world {
	w.t.Helper()
	w.write(w.root+"/tmux.conf", tmuxConf)
	shell := w.env[slices.IndexFunc(w.env, func(e string) bool { return strings.HasPrefix(e, "SHELL=") })]
	w.tmux("-f", w.root+"/tmux.conf", "new-session", "-d", "-x", "100", "-y", "30", "-c", w.work,
		"env", shell, "bash", "-c", "exec bash --rcfile <(echo 'PS1=\""+outerPrompt+" \"')")
	w.t.Cleanup(w.close)
	w.see(outerPrompt)
	return w
}

func (w *world) close() {
	races, _ := filepath.Glob(w.root + "/race.*")
	for _, file := range races {
		report, _ := os.ReadFile(file)
		w.t.Errorf("%s", report)
	}
	if w.t.Failed() {
		trace, _ := os.ReadFile(w.root + "/trace") // not every test asks for one
		w.t.Logf("the debug log ends:\n%s\nthe journal:\n%.2000s\nthe screen:\n%s", trace[max(0, len(trace)-700):], strings.Join(w.journal(), "\n"), w.screen())
	}
	_ = w.command("kill-server").Run() // the test may have done so
}

// launch types a command line, and waits for the agent to be ready.
func (w *world) launch(line string) *world {
	w.t.Helper()
	w.enter(line)
	w.idle()
	return w
}

func (w *world) note(line string) {
	if file, err := os.OpenFile(w.root+"/journal", os.O_APPEND|os.O_WRONLY, 0); err == nil {
		_, _ = fmt.Fprintln(file, strings.ReplaceAll(line, "\n", `\n`)) // the test sees what is missing
		_ = file.Close()
	}
}

func (w *world) journal() []string {
	return strings.FieldsFunc(w.read(w.root+"/journal"), func(r rune) bool { return r == '\n' })
}

// turn is what a whole turn leaves in the journal.
func turn(prompt string) string {
	prompt = strings.ReplaceAll(prompt, "\n", `\n`)
	return "> " + prompt + "\n< " + prompt
}

// expect waits until the journal is exactly these lines. Agents repeat a request
// that has failed, which counts once.
func (w *world) expect(lines ...string) {
	w.t.Helper()
	want := strings.Join(lines, "\n")
	w.until(fmt.Sprintf("the journal to be\n%.2000s", want), func() bool {
		var got []string
		for _, line := range w.journal() {
			fails := strings.Contains(line, "[fail]") || strings.Contains(line, "[limit]")
			if !fails || !slices.Contains(got, line) {
				got = append(got, line)
			}
		}
		return strings.Join(got, "\n") == want
	})
}

// hold sends a prompt that the model holds, and waits until it does.
func (w *world) hold(prompt string) {
	w.t.Helper()
	w.enter(prompt)
	w.until("the model to hold", w.model.Holding)
}

// cli prepares a subcommand, as run from another terminal.
func (w *world) cli(args ...string) *exec.Cmd { return w.cliUntil(context.Background(), args...) }

func (w *world) cliUntil(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary(), args...)
	cmd.Env = w.env
	cmd.Dir = w.work
	return cmd
}

func (w *world) lineup(args ...string) string {
	w.t.Helper()
	out, err := w.cli(args...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("lineup %.200q: %v: %s", args, err, out)
	}
	return string(out)
}

// await waits for a status, and returns it.
func (w *world) await(what string, holds func(api.Status) bool) (status api.Status) {
	w.t.Helper()
	w.until("the status to be "+what, func() bool {
		out, err := w.cli("status", "--json").Output()
		status = api.Status{}
		return err == nil && json.Unmarshal(out, &status) == nil && holds(status)
	})
	return status
}

func (w *world) state(state queue.State) api.Status {
	w.t.Helper()
	return w.await(state.String(), func(s api.Status) bool { return s.State == state })
}

func (w *world) idle() {
	w.t.Helper()
	w.state(queue.Idle)
}

// waitsFor waits for a reason code, and returns the status that has it.
func (w *world) waitsFor(code reason.Code) api.Status {
	w.t.Helper()
	return w.await(code.String(), func(s api.Status) bool { return s.Code == code })
}

func (w *world) reason(text string) {
	w.t.Helper()
	w.await(strconv.Quote(text), func(s api.Status) bool { return strings.Contains(s.Reason, text) })
}

// queued waits until exactly these lines wait.
func (w *world) queued(lines ...string) {
	w.t.Helper()
	w.until(fmt.Sprintf("the rows to be %.200q", lines), func() bool {
		var rows []row.Row
		out, err := w.cli("ls", "--json").Output()
		return err == nil && json.Unmarshal(out, &rows) == nil &&
			slices.EqualFunc(rows, lines, func(r row.Row, line string) bool { return r.Line() == line })
	})
}
