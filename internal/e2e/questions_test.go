package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue"
	"lineup/queue/api"
)

// These tests type around a command's questions.

const (
	// Both halves of thePassword are looked for, so neither may occur by chance.
	thePassword     = "Zq7-xKcd9"
	thePasswordHash = "$6$lineup$7NOBxPolysD2KuQMaRvBH.hDmXpBz1ez1oKolh3U3WohQPjLio79CJKaFCYM24wRqYdYhXTECf8jdEnmJ8G8T."

	commandHasKeyboard = "the command has the keyboard"
	setAside           = "may be a password"
)

// hiddenRead is shell code that reads a password into p.
const hiddenRead = `stty -echo; printf 'Password: '; read -r p; stty echo; echo; `

// reply waits until a question has the keyboard, and answers it.
func (w *world) reply(question, answer string) {
	w.t.Helper()
	w.see(question, commandHasKeyboard)
	w.enter(answer)
}

// keptNoPassword lets all that is queued run, and then searches every file. The log has every
// prompt that was sent, and the journal every one that a model got.
func (w *world) keptNoPassword() {
	w.t.Helper()
	running := w.await("there", func(api.Status) bool { return true })
	w.lineup("add", "--to", fmt.Sprint(running.ID.Process), "!note the end")
	w.until("the queue to drain", func() bool { return strings.Contains(w.read("../journal"), "the end") })
	w.idle()
	found, _ := exec.Command("grep", "-rlF", "-D", "skip", "-e", "Zq7-", "-e", "xKcd9", w.root).Output()
	if len(found) > 0 {
		w.t.Fatalf("the password is in\n%s", found)
	}
}

// beginReview opens the first line that was set aside.
func (w *world) beginReview() {
	w.t.Helper()
	w.press(`C-\`, "Up")
	w.see("v review ·")
	w.press("v")
}

func (w *world) makeKey() {
	w.t.Helper()
	keygen := testenv.Program(w.t, "ssh-keygen")
	must(w.t, exec.Command(keygen, "-q", "-t", "ed25519", "-a", "1", "-N", thePassword, "-f", w.work+"/key").Run())
}

func TestAPassphraseDoesNotJoinASentenceInProgress(t *testing.T) {
	w := demo(t)
	w.makeKey()
	w.enter("!note began; await go; ssh-keygen -y -f key")
	w.expect("began")
	w.send("you should")
	w.see("you should")
	w.write("go", "")
	// The user never stops typing for long enough to hand the keyboard over.
	w.until("the prompt", func() bool {
		w.send(".")
		return strings.Contains(w.screen(), "Enter passphrase")
	})
	w.enter(thePassword)
	w.reply("Enter passphrase", thePassword)
	w.see("ssh-ed25519")
	w.keptNoPassword()
	w.see(setAside)
}

func TestAPasswordTypedWhileNobodyAsksIsNotKept(t *testing.T) {
	t.Parallel()
	const delay = "note delay; await go; "
	tests := map[string]struct {
		script       string
		wrongAnswers int
		asksAgain    bool
	}{
		"just before the question":   {delay + hiddenRead, 0, true},
		"after a wrong one":          {hiddenRead + delay + hiddenRead, 1, true},
		"after the last wrong one":   {strings.Repeat(hiddenRead+"n=$((n+1)); echo wrong $n; ", 3) + delay + "exit 1", 3, false},
		"after the command gives up": {`bash -c 'read -rs -t 2 -p "Password: "'; echo; ` + delay, 0, false},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			w := demo(t)
			w.script("guarded", test.script)
			w.enter("!guarded")
			for i := range test.wrongAnswers {
				w.see(either(i == 0, "", fmt.Sprint("wrong ", i)), "Password:", commandHasKeyboard)
				w.enter("wrong")
			}
			w.expect("delay")
			w.enter(thePassword)
			w.until("lineup to take the line", func() bool {
				return inOrder(w.screen(), "1 queued") || inOrder(w.screen(), setAside)
			})
			w.write("go", "")
			if test.asksAgain {
				w.reply("Password:", "right")
			}
			w.keptNoPassword()
			w.see(setAside)
		})
	}
}

func TestTheRestOfAPasswordThatCameTooLateIsNotKept(t *testing.T) {
	w := demo(t)
	w.script("guarded", `stty -echo; printf 'Password: '; await late; stty echo; echo; note gave up; await go`)
	w.enter("!guarded")
	w.see("Password:", commandHasKeyboard)
	w.send(thePassword[:4])
	w.write("late", "")
	w.miss(commandHasKeyboard)
	w.enter(thePassword[4:])
	w.press(`C-\`)
	w.enter("!note deliberate")
	w.see("queued", "note deliberate")
	w.write("go", "")
	w.keptNoPassword()
}

func TestALineThatWasSetAsideRunsOnceItIsConfirmed(t *testing.T) {
	w := demo(t)
	w.script("guarded", "note began; await go; "+hiddenRead)
	w.enter("!guarded")
	w.expect("began")
	w.enter("!note confirmed")
	w.see("1 queued")
	w.write("go", "")
	w.reply("Password:", thePassword)
	w.see("demo idle", setAside)
	w.beginReview()
	w.answer("Queue it?", "y")
	w.expect("began", "confirmed")
}

func TestASentenceTypedAtAnUnfinishedLineIsARow(t *testing.T) {
	w := demo(t)
	w.write("precious", "")
	w.enter("!printf 'building...'; sleep 1.5; note quiet; await go; echo; rm -i precious")
	w.expect("quiet")
	w.enter("you should update the docs [slow 0]")
	w.queued("you should update the docs [slow 0]")
	w.write("go", "")
	w.reply("remove regular", "n")
	w.idle()
	if !w.exists("precious") {
		t.Error("the file was removed")
	}
}

// countNotices has each notification written to a file, and returns a way to read that.
func (w *world) countNotices() (needed func() int) {
	w.write("notices", "")
	w.script("notice", `echo "$*" >>`+w.work+"/notices")
	w.configure(`notify_command = "notice"`)
	return func() int { return strings.Count(w.read("notices"), "waiting for your input") }
}

func TestARowOfDotsIsNoQuestion(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	needed := w.countNotices()
	w.open().launch("lineup demo")
	w.enter("one [slow 1]", "!for i in 1 2; do printf .; sleep 1.6; done; note quiet; await go")
	w.expect("quiet")
	w.enter("!note typed")
	w.queued("!note typed")
	w.write("go", "")
	w.expect("quiet", "typed")
	if needed() != 0 {
		t.Fatalf("the dots raised:\n%s", w.read("notices"))
	}
}

func TestACommandThatReadsWithoutAPromptRaisesANotice(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	needed := w.countNotices()
	w.open().launch("lineup demo")
	w.enter("one [slow 1]", "!cat", "!note after")
	w.until("a notice", func() bool { return needed() == 1 })
	w.await("needing the user", func(s api.Status) bool { return s.NeedsUser })
	w.press("C-d")
	w.expect("after")
}

func TestARowCannotWaitForItsOwnQueue(t *testing.T) {
	w := demo(t)
	w.enter("!lineup wait || note refused")
	w.expect("refused")
	w.see("would never end")
}

func TestARowCanWaitForAnotherQueue(t *testing.T) {
	w := demo(t)
	first := w.state(queue.Idle).ID
	w.add("!await go; note first")
	w.tmux("new-window", "-c", w.work, "lineup demo")
	w.see("demo idle")
	w.enter("!touch go; lineup wait --to " + first.String() + " && note second")
	w.expect("first", "second")
}

func TestTextTypedAtTheShellsPromptIsACommand(t *testing.T) {
	w := demo(t)
	w.enter("!echo one$((1))")
	w.see("one1", "command ended")
	if prompts := strings.Count(w.screen(), "inner$"); prompts != 1 {
		t.Errorf("%d prompts show, where text is for the agent", prompts)
	}
	w.press("Escape")
	w.see("demo idle")
	w.press("M-o")
	w.see("inner$\n")
	w.enter("note typed at the prompt")
	w.expect("typed at the prompt")
}

func TestALeadingSpaceKeepsACommandOutOfTheHistoryAndTheLog(t *testing.T) {
	t.Parallel()
	for shell, settings := range map[string]struct{ rc, list string }{
		"bash": {"HISTCONTROL=ignoreboth", "history"},
		"zsh":  {"setopt histignorespace", "fc -l 1"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, shell)
			w.write(w.home+"/."+shell+"rc", "PS1='inner$ '\n"+settings.rc+"\n")
			w.open().launch("lineup --debug-log ../trace demo")
			w.enter("!: public", "! export TOKEN="+thePassword, "!note ${#TOKEN}", "!"+settings.list+" >listed; note listed")
			w.expect(fmt.Sprint(len(thePassword)), "listed")
			if !strings.Contains(w.read("listed"), "public") || !strings.Contains(w.lineup("log"), "public") {
				t.Error("an ordinary command is missing from the history or the log")
			}
			if strings.Contains(w.read("listed")+w.lineup("log"), thePassword) {
				w.t.Fatal("the private command is in the history or the log")
			}
			w.untilSaved("", thePassword)
			w.keptNoPassword()
		})
	}
}

func TestAnAgentsNewlineKeysAreNewlinesInTheInput(t *testing.T) {
	t.Parallel()
	for name, newline := range map[string]string{"ESC CR": "\x1b\r", "a backslash": "\\\r"} {
		t.Run(name, func(t *testing.T) {
			w := demo(t)
			w.enter("work [slow 60]")
			w.see("demo working")
			w.enter("first half" + newline + "second half")
			w.queued("first half\nsecond half")
		})
	}
}

func TestLinesTypedFastAllReachACommandThatReadsThem(t *testing.T) {
	w := demo(t)
	const lines = "ping the secretary\npassword:\nthree\nfour\n"
	for _, reader := range []string{"cat", `while read -r l; do sleep 0.05; echo "$l"; done`} {
		w.enter("!" + reader + " >file; note read")
		w.see(commandHasKeyboard)
		w.send(strings.ReplaceAll(lines, "\n", "\r") + "\x04")
		w.see("command ended")
		if got := w.read("file"); got != lines {
			t.Errorf("%s read %q", reader, got)
		}
	}
}

// installSudo makes `sudo` run the real one as a user whose password is thePassword. The
// account exists only in a mount namespace of that command's own.
func (w *world) installSudo() {
	w.t.Helper()
	sudo := testenv.Program(w.t, "/usr/bin/sudo")
	if os.Getuid() != 0 || exec.Command("unshare", "--mount", "true").Run() != nil {
		w.t.Skip("only root can make an account for sudo")
	}
	etc := w.root + "/etc"
	w.write(etc+"/passwd", "root:x:0:0::/:/bin/sh\nann:x:54321:54321::/:/bin/sh\n")
	w.write(etc+"/shadow", "root:*:20000::::::\nann:"+thePasswordHash+":20000::::::\n")
	w.write(etc+"/sudoers", "Defaults use_pty, !lecture, !syslog, !fqdn, timestamp_timeout=0\nann ALL=(ALL) ALL\n")
	must(w.t, os.Chmod(etc+"/passwd", 0o644))
	w.script("sudo", fmt.Sprintf(`exec unshare --mount sh -ec '
		for file in passwd shadow sudoers; do mount --bind %s/$file /etc/$file; done
		mount -t tmpfs none /run
		exec setpriv --reuid 54321 --regid 54321 --clear-groups %s "$@"' sh "$@"`, etc, sudo))
}

// eachPlace runs a test with Claude Code on this machine and over ssh.
func eachPlace(t *testing.T, test func(*world)) {
	t.Parallel()
	t.Run("here", func(t *testing.T) {
		t.Parallel()
		test(claude().start(t, "bash"))
	})
	t.Run("over ssh", func(t *testing.T) {
		t.Parallel()
		w, _ := claude().overSSH(t)
		test(w)
	})
}

// interruptSentence has a command ask its question while the user is part-way through a sentence.
func (w *world) interruptSentence(command, question string) {
	w.t.Helper()
	w.script("hold", "echo holding $1; await go; rm go")
	name, _, _ := strings.Cut(command, " ")
	w.enter("!hold " + name + "; " + command)
	w.see("holding " + name)
	w.send("you should")
	w.see("you should")
	w.write("go", "")
	w.see("holding "+name, question)
}

func TestRealProgramsGetTheirAnswersAndNoSentence(t *testing.T) {
	eachPlace(t, func(w *world) {
		w.write("password.txt", "old\n")
		w.shell("git init -q; git add password.txt; echo new >password.txt")
		w.interruptSentence("git add -p", "Stage this hunk")
		w.see("Alt-o to answer")
		w.enter(" read this")
		w.queued("you should read this")
		w.reply("Stage this hunk", "y")
		w.expect(turn("you should read this"))
		w.idle()

		w.interruptSentence("rm -i password.txt", "remove regular file")
		w.see("Alt-o to answer")
		w.enter(" keep this")
		w.queued("you should keep this")
		w.reply("remove regular file", "n")
		w.expect(turn("you should read this"), turn("you should keep this"))
		w.idle()
		if staged := w.shell("git show :password.txt"); staged != "new\n" || !w.exists("password.txt") {
			w.t.Errorf("%q is staged, or the file has gone", staged)
		}

		w.makeKey()
		w.interruptSentence("ssh-keygen -y -f key", "Enter passphrase")
		w.reply("Enter passphrase", thePassword)
		w.see("ssh-ed25519")
		w.see("command ended", "you should")
		w.keptNoPassword()
	})
}

func TestSudoGetsItsPasswordAndNothingElseDoes(t *testing.T) {
	eachPlace(t, func(w *world) {
		w.installSudo()
		w.enter("!sudo id -un")
		w.reply("password for ann", "wrong")
		w.miss(commandHasKeyboard)
		w.enter(thePassword) // during the delay
		w.see("try again", setAside)
		w.reply("try again", thePassword)
		w.see("\nroot\n", "claude idle")
		w.beginReview()
		w.answer("Queue it?", "n")
		w.press("Escape")
		w.see("command ended", "↑ actions")

		w.write("precious", "")
		w.script("build", "printf building...; sleep 1; echo >quiet; until [ -e built ]; do sleep 0.05; done; echo; rm -i precious")
		w.enter("!sudo ../bin/build")
		w.reply("../bin/build\n[sudo] password", thePassword)
		w.until("the build to be quiet", func() bool { return w.exists("quiet") })
		w.enter("you should wait")
		w.queued("you should wait")
		w.write("built", "")
		w.reply("remove regular", "n")
		w.expect(turn("you should wait"))
		w.idle()

		w.interruptSentence("sudo echo done $((1+1))", "password for ann")
		w.reply("password for ann", thePassword)
		w.see("\ndone 2\n", "command ended", "you should")
		w.keptNoPassword()
	})
}
