package intercept

import (
	"strings"
	"testing"
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/queue"
	"lineup/queue/row"
)

const (
	enter = "\r"
	esc   = "\x1b[27u"
	up    = "\x1b[A"
	open  = "\x1c"
	altJ  = "\x1bj"
	altO  = "\x1bo"
	ctrlC = "\x03"
	ctrlS = "\x13"
	ctrlZ = "\x1a"
)

var epoch = time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)

func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// A step is keys that arrive together, some time after the last, and the verdict on the first.
type step struct {
	after time.Duration
	keys  string
	scene Scene
	want  Verdict
}

func play(t *testing.T, steps ...step) {
	t.Helper()
	var clock deadline.Clock
	clock.Set(epoch)
	router := NewRouter(keymap.Default(), &clock)
	for i, s := range steps {
		clock.Set(clock.Now().Add(s.after))
		s.scene.Queue.Syntax = row.Default()
		var reader keys.Reader
		got := router.Route(reader.Feed([]byte(s.keys), clock.Now()), s.scene)
		if got != s.want {
			t.Fatalf("step %d, %.20q: %s, want %s", i, s.keys, got, s.want)
		}
	}
}

// A rule is the verdict on a router's first key.
type rule struct {
	name  string
	keys  string
	scene Scene
	want  Verdict
}

func checkRules(t *testing.T, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) { play(t, step{keys: r.keys, scene: r.scene, want: r.want}) })
	}
}

var (
	emptyInput = Panel{Open: true, Idle: true}
	composing  = Panel{Open: true, Composing: true}
	editing    = Panel{Open: true, Composing: true, Editing: true}
	deliberate = Panel{Open: true, Idle: true, Deliberate: true}
)

func idle(a Agent) Scene { return Scene{Agent: a} }

func busy(a Agent) Scene {
	return Scene{Agent: a, Queue: Queue{Captures: true, Busy: true, HasRows: true}}
}

func withDraft(text string) Agent {
	return withCommand(text, NotACommand)
}

func withCommand(text string, kind Command) Agent {
	return Agent{
		Editor:     queue.Draft,
		TakesEnter: true,
		Draft:      func() string { return text },
		Command:    func() Command { return kind },
	}
}

func unechoed(a Agent) Agent {
	a.Typing = true
	return a
}

func withDialog(since time.Duration) Agent {
	return Agent{Editor: queue.Absent, Blocked: true, DialogSince: epoch.Add(since)}
}

func reading(what Reading, p Panel) Scene {
	return Scene{Panel: p, Block: &Block{Phase: Running, Checked: true, Reads: what}}
}

func inBlock(b Block) Scene {
	b.Checked = true
	return Scene{Panel: emptyInput, Block: &b}
}

func TestKeysThatWorkAnywhere(t *testing.T) {
	countdown := Scene{Queue: Queue{CountingDown: true}}
	checkRules(t, []rule{
		{"the open key opens", open, Scene{}, Open},
		{"and then goes to the program", open, Scene{Panel: deliberate}, PassOpenKey},
		{"it takes the keyboard from a command", open, reading(Password, emptyInput), Open},
		{"auto-queue", altJ, Scene{}, ToggleAuto},
		{"the other view", altO, Scene{}, SwitchView},
		{"Ctrl-C holds a countdown", ctrlC, countdown, HoldQueue},
		{"so does Esc", esc, countdown, HoldQueue},
		{"Ctrl-Z in the panel", ctrlZ, Scene{Panel: emptyInput}, SuspendLineup},
		{"Ctrl-Z at an agent", ctrlZ, idle(Agent{Suspends: Yes}), SuspendLineup},
		{"Ctrl-Z as a program's own key", ctrlZ, idle(Agent{Suspends: No}), ToProgram},
		{"Ctrl-Z before that is known", ctrlZ, idle(Agent{Suspends: NotYetKnown}), Wait},
		{"an open input keeps the keyboard from a dialog", "y", Scene{Panel: emptyInput, Agent: withDialog(-time.Hour)}, ToPanel},
	})
}

func TestKeysInTheUsersOwnShell(t *testing.T) {
	checkRules(t, []rule{
		{"a bang", "!", Scene{OwnShell: true}, ToProgram},
		{"Alt-j", altJ, Scene{OwnShell: true}, ToProgram},
		{"Ctrl-Z", ctrlZ, Scene{OwnShell: true}, ToProgram},
		{"Alt-o with nowhere to go", altO, Scene{OwnShell: true, Alone: true}, ToProgram},
		{"Alt-o with a conversation", altO, Scene{OwnShell: true}, SwitchView},
		{"the open key", open, Scene{OwnShell: true}, Open},
		{"text in the open input", "a", Scene{OwnShell: true, Panel: deliberate}, ToPanel},
	})
}

func TestKeysAtAnAgent(t *testing.T) {
	empty := Agent{Editor: queue.Empty}
	delivering := Agent{Editor: queue.Draft, Delivering: true}
	checkRules(t, []rule{
		{"text while idle", "a", idle(empty), ToProgram},
		{"text while busy", "a", busy(empty), ToPanel},
		{"a bang", "!", idle(empty), ToPanel},
		{"a pasted command", pasted("!ls"), idle(empty), ToPanel},
		{"a pasted prompt", pasted("ls"), idle(empty), ToProgram},
		{"a word and a space, typed ahead", "/queue x", idle(empty), ToPanel},
		{"a word and Enter, typed ahead", "/queue\r", idle(empty), ToPanel},
		{"the agent's own word, typed ahead", "/model\r", idle(empty), ToProgram},
		{"a long line in one piece", strings.Repeat("a", longLine+1), idle(empty), ToPanel},
		{"text before the agent has drawn", "a", busy(Agent{Editor: queue.Absent, Blank: true}), ToPanel},
		{"text while its editor is redrawn", "a", busy(Agent{Editor: queue.Unsettled}), Wait},
		{"text at an editor that cannot be read", "!", busy(Agent{Editor: queue.Unreadable}), ToProgram},
		{"text during a delivery", "a", busy(delivering), ToPanel},
		{"the agent's text during a delivery", "a", idle(delivering), Wait},
		{"another key during a delivery", up, busy(delivering), Wait},
		{"more of a draft", "!", busy(withDraft("hello")), ToProgram},
		{"more of a draft that has yet to show", "!", busy(unechoed(empty)), ToProgram},
		{"a space after a word", " ", idle(withDraft("/queue")), TakeWord},
		{"that, before its echo", " ", idle(unechoed(withDraft("/queue"))), Wait},
		{"Up with rows", up, busy(empty), OpenRows},
		{"Up without", up, idle(empty), ToProgram},
		{"Up in a draft", up, busy(withDraft("hello")), ToProgram},
		{"Up while the editor is redrawn", up, busy(Agent{Editor: queue.Unsettled}), Wait},
		{"Up held down in a draft", up, busy(Agent{Editor: queue.Unsettled, Editing: true}), ToProgram},
		{"Esc", esc, busy(empty), ToProgram},
		{"Esc while the editor is redrawn", esc, busy(Agent{Editor: queue.Unsettled}), ToProgram},
		{"text at a dialog", "y", busy(withDialog(-time.Hour)), ToProgram},
		{"text from before a dialog", "y", busy(withDialog(time.Millisecond)), ToPanel},
	})
}

func TestEnterAtAnAgent(t *testing.T) {
	checkRules(t, []rule{
		{"a draft while idle", enter, idle(withDraft("hello")), ToProgram},
		{"a draft while busy", enter, busy(withDraft("hello")), TakeDraft},
		{"a draft that starts with a word", enter, idle(withDraft("/queue hello")), TakeDraft},
		{"an immediate command", enter, busy(withCommand("/cost", Immediate)), Aside},
		{"an ordinary one", enter, busy(withCommand("/compact", Ordinary)), TakeDraft},
		{"part of one", enter, busy(withCommand("/comp", Partial)), CompleteCommand},
		{"one whose menu has yet to show", enter, busy(withCommand("/comp", Undecided)), Wait},
		{"after a backslash", enter, busy(withDraft(`hello\`)), ToProgram},
		{"before the echo", enter, busy(unechoed(withDraft("hello"))), Wait},
		{"before the agent would take it", enter, busy(Agent{Editor: queue.Draft}), Wait},
		{"while the editor is redrawn", enter, busy(Agent{Editor: queue.Unsettled}), Wait},
		{"at an editor that cannot be read", enter, busy(Agent{Editor: queue.Unreadable}), ToProgram},
		{"at a dialog", enter, busy(withDialog(-time.Hour)), ToProgram},
		{"from before a dialog", enter, busy(withDialog(time.Millisecond)), Drop},
	})
}

func TestKeysWhileTheShellIsOnScreen(t *testing.T) {
	checkRules(t, []rule{
		{"before an inspection", "a", Scene{Block: &Block{Phase: Running}}, Wait},
		{"a command that is not reading", "y", reading(Nothing, emptyInput), ToPanel},
		{"a question", "y", reading(Input, emptyInput), ToProgram},
		{"a key from before the question", "y", inBlock(Block{Phase: Running, Reads: Input, Since: epoch.Add(1)}), ToPanel},
		{"a question during a sentence", "y", reading(Input, composing), ToPanel},
		{"a doubtful question during a sentence", "y", reading(MaybePassword, composing), ToPanel},
		{"a password during a sentence", "y", reading(Password, composing), ToProgram},
		{"an input opened by its key", "y", reading(Password, deliberate), ToPanel},
		{"a keyboard that was handed over", "y", inBlock(Block{Phase: Running, Granted: true}), ToProgram},
		{"Alt-o hands it over", altO, reading(Input, composing), ToggleGrant},
		{"Alt-o with no command", altO, inBlock(Block{}), SwitchView},
		{"Ctrl-C in an empty input", ctrlC, reading(Nothing, emptyInput), SignalCommand},
		{"Ctrl-C in a draft", ctrlC, reading(Nothing, composing), ToPanel},
		{"Ctrl-C with no command", ctrlC, inBlock(Block{}), ToPanel},
		{"Ctrl-Z", ctrlZ, reading(Nothing, composing), SignalCommand},
		{"Ctrl-Z with no command", ctrlZ, inBlock(Block{}), SuspendLineup},
		{"text during a handshake", "a", inBlock(Block{Phase: Handshake}), ToPanel},
		{"Ctrl-C during a handshake", ctrlC, inBlock(Block{Phase: Handshake}), Wait},
		{"Alt-o during a handshake", altO, inBlock(Block{Phase: Handshake}), Wait},
		{"the command's text during a handshake", "a", inBlock(Block{Phase: Handshake, Granted: true}), Wait},
	})
}

func TestWhatEarlierKeysMeanForLaterOnes(t *testing.T) {
	const moment = 100 * time.Millisecond
	typed := step{0, "a", reading(Nothing, emptyInput), ToPanel}
	password := step{0, "a", reading(Password, emptyInput), ToProgram}
	submitted := step{0, enter, Scene{Panel: composing}, ToPanel}
	unsettled := busy(Agent{Editor: queue.Unsettled})
	tests := map[string][]step{
		"a burst of lines keeps the keyboard from a question": {
			typed,
			{pause - 1, "y", reading(Input, emptyInput), ToPanel},
			{pause, "y", reading(Input, emptyInput), ToProgram},
		},
		"a sentence gives way to a password after a pause": {
			typed,
			{pause - 1, "y", reading(Password, composing), ToPanel},
			{pause, "y", reading(Password, composing), ToProgram},
		},
		"an empty input gives way to it at once": {typed, password},
		"an edit is not saved under a password prompt": {
			typed,
			{moment, enter, reading(Password, editing), Drop},
			{moment, ctrlS, reading(Password, editing), Drop},
			{moment, enter, reading(Input, editing), ToPanel},
		},
		"the rest of a password is dropped, up to Enter": {
			password,
			{moment, "b", reading(Input, emptyInput), Drop},
			{moment, "c", idle(Agent{}), Drop},
			{moment, enter, idle(Agent{}), Drop},
			{moment, "d", reading(Nothing, emptyInput), ToPanel},
		},
		"or up to a pause": {password, {pause, "b", reading(Nothing, emptyInput), ToPanel}},
		"a finished password has no rest": {
			password,
			{moment, enter, reading(Password, emptyInput), ToProgram},
			{moment, "b", reading(Nothing, emptyInput), ToPanel},
		},
		"the next line does not answer a new dialog": {submitted, {dialogGrace - 1, "y", busy(withDialog(0)), ToPanel}},
		"one that has been seen is answered":         {submitted, {dialogGrace, "y", busy(withDialog(0)), ToProgram}},
		"so is a new one, long after the last line":  {submitted, {time.Minute, "y", busy(withDialog(time.Minute)), ToProgram}},
		"text that can wait no longer goes to the panel": {
			{0, "a", unsettled, Wait},
			{patience - 1, "a", unsettled, Wait},
			{1, "a", unsettled, ToPanel},
			{0, "b", unsettled, Wait},
		},
		"another key goes to the program": {
			{0, up, idle(Agent{Delivering: true}), Wait},
			{patience, up, idle(Agent{Delivering: true}), ToProgram},
		},
		"but never to a shell in its handshake": {
			{0, ctrlC, inBlock(Block{Phase: Handshake}), Wait},
			{patience, ctrlC, inBlock(Block{Phase: Handshake}), ToPanel},
		},
	}
	for name, steps := range tests {
		t.Run(name, func(t *testing.T) { play(t, steps...) })
	}
}

func TestACommandThatTheUserHasJustRunCanBeAnsweredAtOnce(t *testing.T) {
	var clock deadline.Clock
	clock.Set(epoch)
	router := NewRouter(keymap.Default(), &clock)
	router.Route([]keys.Key{{Chord: "enter", At: epoch}}, Scene{Panel: composing})
	question := Block{Phase: Running, Reads: Input}
	if router.CommandHasKeyboard(emptyInput, question) {
		t.Error("a question has the keyboard straight after a queued line")
	}
	if want := epoch.Add(pause); !clock.Wake().Equal(want) {
		t.Errorf("it wakes at %v, not when the pause is over", clock.Wake())
	}
	router.ExpectQuestion()
	if !router.CommandHasKeyboard(emptyInput, question) {
		t.Error("an expected question does not have the keyboard")
	}
}

func TestEveryPartOfAHugePasteGoesWhereTheFirstDid(t *testing.T) {
	router := NewRouter(keymap.Default(), new(deadline.Clock))
	atEditor := Agent{Editor: queue.Empty}
	first := router.Route([]keys.Key{{Kind: keys.Paste, Part: keys.First, Text: "one"}}, idle(atEditor))
	last := router.Route([]keys.Key{{Kind: keys.Paste, Part: keys.Last, Text: "two"}}, busy(atEditor))
	if first != ToProgram || last != ToProgram {
		t.Errorf("%s, then %s", first, last)
	}
}
