package e2e

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// A host is a real sshd on loopback. Its sessions get the world's environment,
// with no lineup on the PATH.
type host struct {
	mu    sync.Mutex
	conns []net.Conn
}

// remoteEnv returns the environment of the other machine.
func (w *world) remoteEnv() []string {
	var env []string
	for _, entry := range w.env {
		env = append(env, strings.ReplaceAll(entry, filepath.Dir(binary())+":", ""))
	}
	must(w.t, os.MkdirAll(w.root+"/far", 0o700))
	return append(env, "TMPDIR="+w.root+"/far")
}

func (w *world) serveSSH(passphrase string) *host {
	w.t.Helper()
	sshd := testenv.Program(w.t, "/usr/sbin/sshd")
	ssh := testenv.Program(w.t, "ssh")
	for name, phrase := range map[string]string{"host": "", "user": passphrase} {
		must(w.t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", phrase, "-f", w.root+"/"+name).Run())
	}
	if os.Getuid() == 0 {
		must(w.t, os.MkdirAll("/run/sshd", 0o755))
	}
	// sshd would start the real user's shell in their real home, so it runs this.
	w.script("far", fmt.Sprintf(`cd %s; exec env -i %s bash --norc -c "$SSH_ORIGINAL_COMMAND"`, w.work, "'"+strings.Join(w.remoteEnv(), "' '")+"'"))
	w.write(w.root+"/sshd.conf", fmt.Sprintf("HostKey %s/host\nAuthorizedKeysFile %[1]s/user.pub\nStrictModes no\nUsePAM yes\nPasswordAuthentication no\n"+
		"KbdInteractiveAuthentication no\nPermitUserRC no\nPrintLastLog no\nSetEnv HOME=%[1]s/home\nForceCommand %[1]s/bin/far\n", w.root))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(w.t, err)
	h := &host{}
	w.t.Cleanup(func() {
		_ = listener.Close()
		h.cut()
	})
	go h.serve(listener, sshd, "-i", "-f", w.root+"/sshd.conf", "-E", w.root+"/sshd.log")
	w.write(w.root+"/ssh.conf", fmt.Sprintf("Host box\nHostName 127.0.0.1\nPort %d\nIdentityFile %s/user\nIdentitiesOnly yes\nIdentityAgent none\n"+
		"UserKnownHostsFile %[2]s/known\nStrictHostKeyChecking %s\n",
		listener.Addr().(*net.TCPAddr).Port, w.root, either(passphrase == "", "accept-new", "ask")))
	w.script("ssh", fmt.Sprintf(`exec %s -F %s/ssh.conf "$@"`, ssh, w.root))
	return h
}

func (h *host) serve(listener net.Listener, sshd string, args ...string) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		h.mu.Lock()
		h.conns = append(h.conns, conn)
		h.mu.Unlock()
		cmd := exec.Command(sshd, args...)
		cmd.Stdin = struct{ io.Reader }{conn}
		cmd.Stdout = struct{ io.Writer }{conn}
		go func() { _ = cmd.Run() }() // the client sees how it ends
	}
}

// cut drops every connection, and returns how many there have been.
func (h *host) cut() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, conn := range h.conns {
		_ = conn.Close()
	}
	return len(h.conns)
}

func (a agent) overSSH(t *testing.T) (*world, *host) {
	t.Helper()
	w := a.install(newWorld(t, "bash"))
	h := w.serveSSH("")
	return w.open().launch("lineup --debug-log ../trace --ssh box " + a.line() + "; echo status $?"), h
}

func TestSSH(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		for name, run := range map[string]func(*world, agent){
			"order": order, "error": failure, "cancel": cancelled("one [hold]", ""), "subagent": subagent, "password": remotePassword,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				w, _ := a.overSSH(t)
				run(w, a)
				if name == "order" {
					w.prints("lineup ask --to "+a.name+" 'answer [say From afar.]'", "From afar.\n")
				}
			})
		}
	})
}

func remotePassword(w *world, a agent) {
	w.script("password", `stty -echo; printf 'Password: '; read -r p; stty echo; note "password $p"`)
	w.enter("!password")
	w.see("Password:", "the command has the keyboard")
	w.lineup("add", "--to", a.name, "last")
	w.enter("hunter2")
	w.expect("password hunter2", turn("last"))
	if out, _ := exec.Command("grep", "-r", "hunter2", w.home).Output(); len(out) > 0 {
		w.t.Errorf("the password was kept: %s", out)
	}
}

func TestACutLinkHoldsTheQueueAndMarksTheRowInFlight(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w, h := a.overSSH(t)
		w.lineup("add", "--to", a.name, "one [hold]")
		w.lineup("add", "--to", a.name, "two")
		w.waitsFor(reason.Working)
		w.until("the model to hold", w.model.Holding)
		if logins := h.cut(); logins != 1 {
			t.Errorf("%d logins", logins)
		}
		w.see("2 queued", "the connection was lost", "(maybe sent) one [hold]", "two")
		w.waitsFor(reason.LinkLost)
		w.press("C-c")
		w.see("the connection to box was lost", "lineup restore", "status 255")
		restored(w)
		w.until("the host to be left clean", func() bool { left, _ := os.ReadDir(w.root + "/far"); return !containsOurs(left) })
	})
}

func containsOurs(entries []os.DirEntry) bool {
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "tmp.") {
			return true
		}
	}
	return false
}

func TestRowsQueueWhileSSHAsksItsQuestions(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "zsh"))
	w.serveSSH("open sesame")
	w.open().enter("lineup --ssh box claude")
	w.see("(yes/no", "connecting to box", "it has the keyboard")
	w.press(`C-\`)
	w.enter("one")
	w.see("1 queued", "it has the keyboard")
	w.enter("yes")
	w.see("passphrase", "it has the keyboard")
	w.enter("open sesame")
	w.expect(turn("one"))
	w.enter("!note $ZSH_NAME; command -v lineup || note no lineup")
	w.expect(turn("one"), "zsh", "no lineup")
}

func TestAWrappedShellOverSSHAndVia(t *testing.T) {
	for _, how := range []string{"--ssh box", "--via 'enter the box'"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			w := claude().install(newWorld(t, "bash"))
			w.serveSSH("")
			w.script("enter", `shift 2; exec env -i '`+strings.Join(w.remoteEnv(), "' '")+`' "$@"`)
			w.write("far away.txt", "")
			w.open().enter("lineup " + how)
			w.see("inner$")
			w.enter("export SECRET=s3cr3t-$$; claude")
			w.see("claude idle")
			example(w, "!note far\t", "far away.txt")
			if out, err := exec.Command("ps", "axww").Output(); err != nil || strings.Contains(string(out), "s3cr3t-") {
				t.Errorf("the environment shows in ps, or: %v", err)
			}
		})
	}
}

func TestNamesAndArgumentsStayDataOverSSH(t *testing.T) {
	t.Parallel()
	const dir = `-a 'b' "c" $(note d) \e`
	w := newWorld(t, "bash")
	w.serveSSH("")
	w.write(dir+"/file", "")
	w.script("show", `printf '%s|' "${PWD##*/}" "$@" >>`+w.root+"/journal; exit 4")
	w.write("args", dir)
	w.open().enter(`lineup --ssh box --dir "$(cat args)" -- show "$(cat args)" '' '*'; echo status $?`)
	w.see("status 4")
	w.expect(dir + "|" + dir + "||*|")
	for _, name := range []string{"-oProxyCommand=note", "'box;note x'"} {
		w.enter("clear; lineup --ssh=" + name + " show; echo status $?")
		w.miss("status 4")
		w.see("status 2")
	}
	w.expect(dir + "|" + dir + "||*|")
}

func TestTheQueueDrainsInADetachedTmux(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.write("plan", "one [slow 0]\n!note done\n")
	w.open().tmux("new-session", "-d", "-c", w.work, "lineup demo --load plan")
	w.expect("done")
	must(t, syscall.Kill(w.await("idle", func(s api.Status) bool { return s.State == queue.Idle }).ID.Process, syscall.SIGTERM))
}
