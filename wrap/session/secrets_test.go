package session

import (
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"lineup/internal/testing/sim"
	"lineup/queue/reason"
	"lineup/wrap/engine"
)

// These are the behaviours of typing around a command's questions.

// The passwords use characters that nothing else does, so that any part of one can be found.
const (
	rightPassword = "§¶¤¥"
	wrongPassword = "¥¤¶§"
	sentence      = "you should update the docs"
)

var typists = flag.Int("typists", 30, "how many seeds each test of typing at random moments tries")

// A typist is a rig in which a command is running, and a user who types at random moments.
type typist struct {
	*rig
	random *rand.Rand
	debug  strings.Builder
}

func newTypist(t *testing.T, seed int, where func(*Options)) *typist {
	u := &typist{random: rand.New(rand.NewPCG(uint64(seed), 0))}
	u.rig = start(t, where, func(o *Options) {
		o.Engine.Queue.Manual = seed%2 == 1
		o.Debug = slog.New(slog.NewTextHandler(&u.debug, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	u.press("!sleep\r")
	if u.chooses("queues a row") {
		u.press("/queue next [slow 0]\r")
	}
	u.Pass(engine.SecretWindow)
	u.Shell.Print("building...")
	return u
}

// eachTypist checks a property on this machine and over a link.
func eachTypist(t *testing.T, property func(*typist)) {
	for name, where := range map[string]func(*Options){"here": func(*Options) {}, "over a link": overLink} {
		for seed := range *typists {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) { property(newTypist(t, seed, where)) })
		}
	}
}

// between draws a duration, given its bounds in milliseconds. Short ones are the likelier.
func (u *typist) between(least, most int, what string) time.Duration {
	share := u.random.Float64()
	drawn := time.Duration(least+int(share*share*float64(most-least))) * time.Millisecond
	u.t.Logf("%s: %s", what, drawn)
	return drawn
}

func (u *typist) chooses(what string) bool {
	yes := u.random.IntN(2) == 0
	u.t.Logf("%s: %t", what, yes)
	return yes
}

func (u *typist) oneOf(choices ...string) string { return choices[u.random.IntN(len(choices))] }

// typeAt types text with a gap between keys.
func (u *typist) typeAt(gap time.Duration, text string) {
	for i, key := range strings.Split(text, "") {
		if i > 0 {
			u.Pass(gap)
		}
		u.Step(func() { u.session.Input([]byte(key)) })
	}
	u.Pass(0)
}

// keptNoPassword checks all that was stored, logged, sent or run.
func (r *rig) keptNoPassword(others ...string) {
	r.t.Helper()
	stored, err := json.Marshal(r.Jobs)
	if err != nil {
		r.t.Fatalf("%v", err)
	}
	places := append(others, string(stored), strings.Join(r.Journal, "\n"), strings.Join(r.Notices, "\n"))
	places = append(places, r.agentScreen())
	for _, text := range places {
		if at := strings.IndexAny(text, rightPassword); at >= 0 {
			r.t.Fatalf("a password was kept: %.120s\n%s", text[max(0, at-60):], r.screen())
		}
	}
}

// A fakeSudo asks for a password up to three times, with a delay after each wrong one.
type fakeSudo struct {
	shell *sim.Shell
	delay time.Duration
	asked int
	ended bool
}

func (s *fakeSudo) ask() {
	s.asked++
	s.shell.Answered = s.check
	s.shell.Print("\r\n")
	s.shell.AskPassword()
}

func (s *fakeSudo) check(password string) {
	switch {
	case password == rightPassword:
		s.end(0)
	case s.asked == 3:
		s.shell.After(s.delay, func() { s.end(1) })
	default:
		s.shell.After(s.delay, s.ask)
	}
}

func (s *fakeSudo) end(status int) {
	s.ended = true
	s.shell.End(status)
}

func TestAPasswordTypedAtAnyMomentIsNeverKept(t *testing.T) {
	eachTypist(t, func(u *typist) {
		sudo := &fakeSudo{shell: u.Shell, delay: u.between(0, 3000, "delay")}
		gap := u.between(0, 300, "gap")
		if u.chooses("has begun a sentence") {
			u.typeAt(gap, "you sh")
		}
		u.Shell.After(u.between(0, 3000, "asks after"), sudo.ask)
		for range 1 + u.random.IntN(12) {
			u.Pass(u.between(0, 1800, "pause"))
			password := u.oneOf(wrongPassword, wrongPassword, wrongPassword, wrongPassword, rightPassword)
			u.typeAt(gap, password+"\r")
			if password == rightPassword {
				u.Pass(500 * time.Millisecond) // to see if it is taken
			}
			if sudo.ended {
				break
			}
		}
		if sudo.asked > 0 && !sudo.ended && u.chooses("is cut off") {
			u.typeAt(gap, wrongPassword)
			u.Step(func() { u.session.Quit(1) })
		}
		u.Pass(2 * engine.SecretWindow)
		u.keptNoPassword(u.debug.String())
	})
}

func TestAPasswordThatComesTooLateIsNeverKept(t *testing.T) {
	eachTypist(t, func(u *typist) {
		u.Shell.Print("\r\n")
		u.Shell.AskPassword()
		u.Pass(time.Second)
		ending := u.oneOf("goes on", "fails", "succeeds")
		u.Shell.After(u.between(0, 2000, "gives up after"), func() {
			u.Shell.StopReading()
			u.Shell.Print("\r\ntimed out\r\n")
			switch ending {
			case "fails":
				u.Shell.End(1)
			case "succeeds":
				u.Shell.End(0)
			}
		})
		u.Pass(u.between(0, 3000, "pause"))
		u.typeAt(u.between(0, 1200, "gap"), rightPassword+"\r")
		u.Pass(2 * engine.SecretWindow)
		u.keptNoPassword(u.debug.String())
	})
}

func TestASentenceInProgressAnswersNoQuestionAndTheUserThenCan(t *testing.T) {
	questions := []string{
		"rm: remove regular file 'precious'? ", "rm: remove regular file 'password.txt'? ",
		"(1/1) Stage this hunk [y,n,q,a,d,e,?]? ", "Name of the repository to delete: ", "Go on? [y/N] ",
	}
	eachTypist(t, func(u *typist) {
		question := u.oneOf(questions...)
		readsKeys := strings.HasPrefix(question, "Go on") && u.chooses("reads single keys")
		ask := func() {
			u.Shell.Print("\r\n")
			if readsKeys {
				u.Shell.AskKey(question)
			} else {
				u.Shell.Ask(question)
			}
		}
		if u.chooses("begins before seeing it") {
			ask()
			u.Pass(u.between(0, 250, "reaction"))
		} else {
			u.Shell.After(u.between(0, 4000, "asks after"), ask)
		}
		u.typeAt(u.between(0, 2000, "gap"), sentence+"\r")
		u.Pass(5 * time.Second)
		u.commandRead("")
		if !strings.Contains(u.screen(), "may be a password") {
			u.see(sentence)
		}
		u.enter("y")
		u.commandRead("y\r")
	})
}

func TestASentenceWithoutAPauseIsNoPasswordAndTheUserCanThenGiveOne(t *testing.T) {
	eachTypist(t, func(u *typist) {
		sudo := &fakeSudo{shell: u.Shell}
		if u.chooses("opens the input by its key") {
			u.press(open)
		}
		u.Shell.After(u.between(10, 1000, "asks after"), sudo.ask)
		u.typeAt(u.between(50, 900, "gap"), sentence)
		u.Pass(u.between(1000, 9000, "pause"))
		u.commandRead("")
		u.enter(rightPassword)
		u.commandRead(rightPassword + "\r")
		u.Pass(2 * engine.SecretWindow)
		u.see(sentence)
		u.keptNoPassword(u.debug.String())
	})
}

func (r *rig) commandRead(want string) {
	r.t.Helper()
	if r.Shell.Got != want {
		r.t.Fatalf("the command read %q, want %q\n%s", r.Shell.Got, want, r.screen())
	}
}

func TestALineThatWasSetAsideIsQueuedOnlyOnceConfirmed(t *testing.T) {
	r := start(t)
	r.enter("!sleep", "keep this", wrongPassword)
	r.Shell.AskPassword()
	r.Pass(2 * time.Second)
	r.see("2 lines may be")
	r.press(open, up, "v", "y", "v", "n")
	r.queued("keep this")
	r.keptNoPassword()
}

func TestAPasswordDoesNotRunOnIntoARowUnderEdit(t *testing.T) {
	r := start(t)
	r.enter("!sleep", "last")
	r.Pass(time.Minute)
	r.press(open, up, "e", " row")
	r.Shell.AskPassword()
	r.Pass(500 * time.Millisecond)
	r.enter(rightPassword)
	r.Pass(time.Minute)
	r.keptNoPassword()
}

func TestAfterCtrlCAtAPasswordPromptTheNextLineIsOrdinary(t *testing.T) {
	r := start(t)
	r.enter("!password")
	r.press(ctrlC)
	r.enter("!ls")
	r.finish()
	r.ran("$ password", "$ ls")
}

func TestCtrlCDoesNotFreeAPasswordThatWasTypedInTheDelay(t *testing.T) {
	r := start(t)
	r.enter("!password", wrongPassword)
	r.Pass(time.Second)
	r.enter(rightPassword)
	r.press(ctrlC)
	r.finish()
	r.keptNoPassword()
}

func TestARefusedPasswordCountsWhateverTheCommandsStatus(t *testing.T) {
	r := start(t)
	r.enter("!password", wrongPassword)
	r.Pass(time.Second)
	r.enter(rightPassword)
	r.Shell.Print("sudo: 3 incorrect password attempts\r\n")
	r.Shell.End(0)
	r.finish()
	r.keptNoPassword()
}

func TestAPasswordThatIsRightAtTheSecondTryLeavesTheNextLineAlone(t *testing.T) {
	r := start(t)
	r.enter("!password", wrongPassword)
	r.Shell.Print("Sorry, try again.\r\n")
	r.Shell.AskPassword()
	r.Pass(time.Second)
	r.enter(rightPassword)
	r.Shell.End(0)
	r.Pass(time.Second)
	r.enter("!ls")
	r.finish()
	r.ran("$ password", "$ ls")
}

func TestALostLinkDoesNotFreeAPasswordThatWasTypedInTheDelay(t *testing.T) {
	r := start(t, overLink)
	r.enter("!password")
	r.Pass(2 * time.Second)
	r.enter(wrongPassword)
	r.Pass(time.Second)
	r.enter(rightPassword)
	r.CutLink()
	r.finish()
	r.keptNoPassword()
}

func TestAFailureSaysNothingOfAnEarlierCommandsPassword(t *testing.T) {
	r := start(t)
	r.enter("!password", rightPassword)
	r.Shell.End(0)
	r.Pass(time.Second)
	r.enter("!false", "why")
	r.finish()
	r.ran("$ password", "$ false", "> why")
}

func TestLinesCanBeTypedAheadToACommandThatReadsOn(t *testing.T) {
	r := start(t)
	r.enter("!sleep")
	r.Shell.Answered = func(string) {
		r.Shell.After(200*time.Millisecond, func() { r.Shell.Ask("") })
	}
	r.Shell.Ask("")
	r.Pass(100 * time.Millisecond)
	const text = "the secret:\rping\rlast\r"
	r.press(text)
	r.Pass(time.Second)
	r.commandRead(text)
	r.waitsFor(reason.Question)
}

func (r *rig) agentScreen() string {
	shadow := r.session.engine.First().Pane().Screen
	_, rows := shadow.Size()
	var all strings.Builder
	for y := range rows {
		all.WriteString(shadow.Text(y))
	}
	return all.String()
}

func TestLinesCanBeTypedAheadToAREPLOverALink(t *testing.T) {
	r := start(t, overLink)
	r.enter("!sleep")
	r.Pass(time.Second)
	r.Shell.Answered = func(line string) {
		prompt := ">>> "
		if strings.HasSuffix(line, ":") {
			prompt = "... "
		}
		r.Shell.After(300*time.Millisecond, func() { r.Shell.Ask(prompt) })
	}
	r.Shell.Ask(">>> ")
	r.Pass(time.Second)
	const text = "if token:\r  ping()\rlast\r"
	r.press(text)
	r.Pass(5 * time.Second)
	r.commandRead(text)
}

func TestAnAnsweredQuestionOverALinkDoesNotAskAgain(t *testing.T) {
	r := start(t, overLink)
	r.enter("!sleep")
	r.Pass(time.Second)
	r.Shell.Print("Password: ") // and no newline after the answer
	r.Pass(time.Second)
	r.enter(rightPassword)
	r.Pass(time.Second)
	r.enter(sentence)
	r.queued(sentence)
}
