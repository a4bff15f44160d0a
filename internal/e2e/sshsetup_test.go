package e2e

import (
	"strings"
	"testing"
)

// runOnHost runs a program on the host under lineup, to its end.
func (w *world) runOnHost() {
	w.t.Helper()
	w.script("finish", "exit 4")
	w.open().enter("lineup --ssh box finish; echo status $?")
	w.see("\nstatus ")
	if !strings.Contains(w.screen(), "\nstatus 4") {
		w.t.Fatal("the program did not run")
	}
}

func TestSSHSharesTheUsersOwnMaster(t *testing.T) {
	for name, loggedIn := range map[string]bool{"one that is running": true, "one that persists": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "bash")
			h := w.serveSSH("")
			w.write(w.root+"/ssh.conf", w.read(w.root+"/ssh.conf")+"ControlMaster auto\nControlPersist 60\nControlPath "+w.root+"/%C\n")
			logIn := func() { w.shell("ssh box note logged in </dev/null >/dev/null 2>&1") }
			if loggedIn {
				logIn()
				w.expect("logged in")
				w.write(w.root+"/journal", "")
			}
			w.runOnHost()
			logIn() // through the master, which lineup must have left running
			w.expect("logged in")
			if logins := h.cut(); logins != 1 {
				t.Errorf("%d logins", logins)
			}
		})
	}
}

func TestAnAgentStartsOnAHostWhoseLoginShellIsUnsupported(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.serveSSH("")
	far := w.root + "/bin/far"
	w.write(far, strings.Replace(w.read(far), " bash --norc -c", " SHELL=/usr/bin/nu bash --norc -c", 1))
	w.runOnHost()
}
