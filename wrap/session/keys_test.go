package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/testing/proptest"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
)

func TestTypingFarAheadIsAsTypingSlowly(t *testing.T) {
	lines := []string{"one", "two words", "!ls", "!false", "/queue three", "/queue !pwd", "/gate true", "日本語", "a ! b", "//queue x"}
	proptest.Check(t, func(rt *rapid.T) {
		typed := append([]string{"first [slow 8]"}, rapid.SliceOfN(rapid.SampledFrom(lines), 1, 5).Draw(rt, "lines")...)
		slow := start(t)
		fast := start(t)
		fast.AgentLag = time.Duration(rapid.IntRange(0, 200).Draw(rt, "lag")) * time.Millisecond
		slow.enter(typed...)
		for _, chunk := range proptest.Split(rt, strings.Join(typed, "\r")+"\r") {
			fast.Step(func() { fast.session.Input([]byte(chunk)) })
		}
		slow.Pass(2 * time.Minute)
		fast.Pass(2 * time.Minute)
		if !slices.Equal(fast.Journal, slow.Journal) || len(slow.Journal) != len(typed) {
			rt.Fatalf("slowly %q, but fast %q", slow.Journal, fast.Journal)
		}
	})
}

func TestNoRowOrLineOfOursEverReachesADialog(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		r := start(t)
		r.AgentLag = time.Duration(rapid.IntRange(0, 40).Draw(rt, "lag")) * time.Millisecond
		r.enter(fmt.Sprintf("one [slow %.2f] [ask]", float64(rapid.IntRange(10, 150).Draw(rt, "turn"))/100))
		r.enter("yes 1", "!yes", "y y y y y y y y y y y y y y y")
		r.Pass(time.Minute)
		if r.Agent.DialogKeys != "" || len(r.snapshot().Rows) != 3 {
			rt.Fatalf("the dialog read %q\n%s", r.Agent.DialogKeys, r.screen())
		}
	})
}

func TestADialogThatTheUserHasSeenGetsEveryKey(t *testing.T) {
	r := start(t)
	r.enter("one [slow 9] [ask]", "two")
	r.finish()
	r.press("y")
	r.finish()
	r.ran("> one [slow 9] [ask]", "> two")
}

func TestAMenuIsNeverAnswered(t *testing.T) {
	r := working(t)
	r.enter("/menu", "two")
	r.finish()
	r.request(api.Request{Op: api.Pause})
	r.request(api.Request{Op: api.Resume, At: r.Now.Add(time.Minute)})
	r.finish()
	r.press(open, up, "s")
	r.finish()
	if r.Agent.DialogKeys != "" {
		t.Fatalf("the menu read %q", r.Agent.DialogKeys)
	}
	r.ran("> /menu")
}

func TestASlowAgentIsNeverSentAPromptTwice(t *testing.T) {
	for _, lag := range []time.Duration{time.Second, 7 * time.Second, time.Minute} {
		r := start(t)
		r.AgentLag = lag
		r.request(api.Request{Op: api.Add, Rows: []row.Row{{Text: "one"}}})
		r.finish()
		if len(r.Journal)+len(r.snapshot().Rows) != 1 {
			t.Errorf("lag %s: ran %q\n%s", lag, r.Journal, r.screen())
		}
	}
}

func TestEnterOnTheAgentsOwnDraftDoesNotJumpTheQueue(t *testing.T) {
	r := start(t)
	r.press("my draft")
	r.request(api.Request{Op: api.Add, Rows: []row.Row{{Text: "first"}}})
	r.waitsFor(reason.Draft)
	r.press("\r")
	r.finish()
	r.ran("> first", "> my draft")
}

func TestASecondBangGoesToTheAgent(t *testing.T) {
	r := start(t)
	r.enter("!!own")
	r.ran("> !own")
}

func TestTheOpenKeyTwiceGoesToTheProgram(t *testing.T) {
	r := start(t)
	r.enter("/menu")
	r.finish()
	r.press(open, open)
	if r.Agent.DialogKeys != open {
		t.Fatalf("the menu read %q", r.Agent.DialogKeys)
	}
}

func TestAnOfferedHeadIgnoresAnEarlyEnterAndIsNeverGluedTo(t *testing.T) {
	r := start(t)
	r.enter("one [slow 2] [fail]", "two")
	r.until(func() bool { return r.snapshot().Offered })
	r.waitsFor(reason.TurnFailed)
	r.press("\r")
	r.ran("> one [slow 2] [fail]")
	r.enter("fix")
	r.finish()
	r.ran("> one [slow 2] [fail]", "> fix", "> two")
}

func TestRetrySendsTheFailedPromptAgain(t *testing.T) {
	r := start(t)
	r.enter("one [fail]", "two")
	r.finish()
	r.press(open, up, "r")
	r.ran("> one [fail]", "> one [fail]")
	r.queued("two")
}

func TestAnAbandonedEditIsInTheHistoryHoweverItEnded(t *testing.T) {
	for _, leave := range [][]string{{esc, esc}, {open, open}} {
		r := working(t)
		r.enter("a row")
		r.press(open, up, "e", " with more")
		r.press(leave...)
		r.press("\x10")
		r.queued("a row")
		r.see("› a row with more")
	}
}

func TestASelectionADragAndAnEditStayWithTheirRow(t *testing.T) {
	r := working(t)
	r.enter("a [slow 60]", "b [slow 60]", "c [slow 60]", "d", "e", "f")
	r.press(open, up, "k")
	r.Pass(time.Minute)
	r.press("d")
	r.queued("b [slow 60]", "c [slow 60]", "d", "f")
	r.press("e", "!")
	r.Pass(time.Minute)
	r.press("\r")
	r.queued("c [slow 60]", "d", "f!")
	r.mouse(0, "M", "4   d")
	r.Pass(time.Minute)
	r.mouse(32, "M", "f!")
	r.queued("f!", "d")
}

func TestAKeyForARowThatHasFiredFallsOnNoOther(t *testing.T) {
	r := working(t)
	r.enter("a [slow 600]", "b")
	r.press(open, up, "k")
	r.Pass(time.Minute)
	r.press("d")
	r.queued("b")
}

func TestCollapseSurvivesAddsAndResetsWhenTheQueueEmpties(t *testing.T) {
	r := working(t)
	r.enter("alpha")
	r.press(open, up, "c", esc)
	r.enter("beta")
	r.see("▸ 2 queued")
	r.miss("beta")
	r.finish()
	r.enter(long, "gamma")
	r.see("▾ 1 queued", "gamma")
}

func TestHistoryAndItsSearch(t *testing.T) {
	r := working(t)
	r.enter("!make test", "second")
	r.press(open, "\x10", "\x10", "\x0e", "\x10")
	r.see("2 queued", "\n ! make test")
	r.press("\x0e", "\x0e", "\x12", "SLOW", "\r", "\r")
	r.queued("!make test", "second", long)
}

// The bits of the modifiers in a key's report, which adds one to their sum.
const (
	shiftBit = 1 << iota
	altBit
	ctrlBit
)

// encode returns a chord in the legacy encoding, and in the kitty and modifyOtherKeys ones.
func encode(chord keys.Chord) (legacy string, extended []string) {
	parts := strings.Split(string(chord), "+")
	name := parts[len(parts)-1]
	held := 0
	for _, modifier := range parts[:len(parts)-1] {
		held |= map[string]int{"shift": shiftBit, "alt": altBit, "ctrl": ctrlBit}[modifier]
	}
	if form, sameInAll := map[string]string{"up": "1;%dA", "down": "1;%dB", "delete": "3;%d~"}[name]; sameInAll {
		return "\x1b[" + fmt.Sprintf(form, held+1), nil
	}
	code, named := map[string]rune{"enter": '\r', "esc": 0x1b, "tab": '\t', "backspace": 0x7f}[name]
	if !named {
		code = rune(name[0])
	}
	switch held {
	case ctrlBit:
		legacy = string(code & 0x1f)
	case altBit:
		legacy = esc + string(code)
	default:
		legacy = string(code)
	}

	if unicode.IsUpper(code) {
		held |= shiftBit
	}
	pressAndRelease := fmt.Sprintf("\x1b[%d;%du\x1b[%[1]d;%[2]d:3u", unicode.ToLower(code), held+1)
	extended = append(extended, pressAndRelease)
	if held != 0 {
		extended = append(extended, fmt.Sprintf("\x1b[27;%d;%d~", held+1, code))
	}
	return legacy, extended
}

func TestEveryKeyDoesTheSameInEveryEncoding(t *testing.T) {
	scopes := map[keymap.Scope][]string{keymap.Anywhere: nil, keymap.InInput: {open, "some words", left}, keymap.OnRows: {open, up, "d", "k"}}
	chords := map[keymap.Scope][]keys.Chord{keymap.InInput: {
		"enter", "esc", "tab", "backspace", "ctrl+a", "ctrl+b", "ctrl+c", "ctrl+d", "ctrl+e", "ctrl+f", "ctrl+h", "ctrl+j", "ctrl+k",
		"ctrl+t", "ctrl+u", "ctrl+w", "ctrl+_", "alt+b", "alt+d", "alt+f", "alt+backspace",
	}}
	for _, action := range keymap.Actions() {
		// These need a failure, a command, the store or an agent's request to show anything.
		if !slices.Contains([]keymap.Action{keymap.Retry, keymap.GiveKeyboard, keymap.Restore, keymap.Review, keymap.Next}, action) {
			chords[action.Scope()] = append(chords[action.Scope()], keymap.Default()[action]...)
		}
	}
	for scope, before := range scopes {
		after := func(key string) string {
			r := working(t)
			r.enter("a", "b", "c", "d")
			r.press(append(before, key)...)
			return fmt.Sprint(r.screen(), r.terminal.Cursor().X, r.Asked)
		}
		unpressed := after("")
		for _, chord := range chords[scope] {
			legacyForm, extendedForms := encode(chord)
			legacy := after(legacyForm)
			if legacy == unpressed {
				t.Errorf("%s does nothing", chord)
			}
			for _, form := range extendedForms {
				if got := after(form); got != legacy {
					t.Errorf("%s as %q gives\n%s\nand not\n%s", chord, form, got, legacy)
				}
			}
		}
	}
}

func TestWhatAltDoesCanBeDoneWithoutIt(t *testing.T) {
	r := start(t)
	r.enter("!sleep")
	r.press(up, "a", "t", "x", open, up, "o")
	r.see("scripted demo", "auto-queue off")
	if r.Shell.Got != "x" {
		t.Errorf("the command read %q", r.Shell.Got)
	}
	for _, action := range keymap.Actions() {
		withoutAlt := slices.ContainsFunc(keymap.Default()[action], func(c keys.Chord) bool { return !strings.HasPrefix(string(c), "alt+") })
		if !withoutAlt && action != keymap.ToggleAuto && action != keymap.Switch { // the two that are shown above
			t.Errorf("%s needs Alt", action)
		}
	}
}

// BenchmarkKeystroke reports what a key costs with a full queue, over its cost with a short one.
func BenchmarkKeystroke(b *testing.B) {
	var rigs [2]*rig
	for i, n := range []int{10, queue.MaxRows} {
		rigs[i] = working(b)
		rigs[i].request(api.Request{Op: api.Add, Rows: slices.Repeat([]row.Row{{Text: "a row that waits"}}, n)})
		rigs[i].press(open)
	}
	var took [2]time.Duration
	for n := 0; b.Loop(); n++ {
		for i, r := range rigs {
			began := b.Elapsed()
			r.session.Input([]byte{"x\x7f"[n%2]})
			r.session.Effects()
			took[i] += b.Elapsed() - began
		}
	}
	b.ReportMetric(float64(took[0].Nanoseconds())/float64(b.N), "ns/key-with-10")
	b.ReportMetric(float64(took[1])/float64(took[0]), "10000/10")
}

func TestAnAgentThatDrawsButIsSlowToEchoIsNotTakenToBeEmpty(t *testing.T) {
	r := start(t)
	r.AgentLag = time.Second
	r.press("my draft")
	r.writes(r.Agent.ID, "\x1b[m")
	r.request(api.Request{Op: api.Add, Rows: []row.Row{{Text: "queued"}}})
	r.finish()
	r.queued("queued")
	r.see("❯\u00a0my draft\n")
	r.waitsFor(reason.Draft)
}

func TestAScreenClearedByOurOwnResizeIsNotTakenForAMenu(t *testing.T) {
	r := working(t)
	r.AgentLag = 500 * time.Millisecond
	r.enter("x") // the panel grows
	r.writes(r.Agent.ID, "\x1b[2J")
	r.Pass(200 * time.Millisecond)
	r.enter("two")
	r.Pass(time.Second)
	r.queued("x", "two")
}

func TestAnAgentThatDrawsButIsSlowToTakeEnterDoesNotGetTheNextLine(t *testing.T) {
	r := start(t)
	r.press("work [slow 60]")
	r.AgentLag = 1500 * time.Millisecond
	r.press("\r")
	r.writes(r.Agent.ID, "\x1b[m")
	r.press("!next")
	r.Pass(10 * time.Second)
	r.see("! next", "Enter queue")
}

func TestThePanelKeepsItsHeightUntilTheAgentHasReadItsKeys(t *testing.T) {
	r := start(t)
	_, before := r.session.ChildSize()
	r.AgentLag = time.Second
	r.press("a")
	r.request(add("!sleep", "one", "two", "three"))
	if _, rows := r.session.ChildSize(); rows != before {
		t.Errorf("the agent went from %d rows to %d", before, rows)
	}
	r.Pass(2 * time.Second)
	r.see("3 queued", "one", "two", "three")
}
