package demo

import (
	"strings"
	"time"

	"lineup/internal/lib/deadline"
)

// A Project is the scratch project that the tour's agent works in.
type Project interface {
	// Write replaces the text of a file.
	Write(name, text string) error
	// Queued returns how many rows are waiting in lineup's queue.
	Queued() int
}

const (
	// The first turn lasts until the user has queued the gate and the plan's two tasks, or
	// until typingTime is over.
	rowsToQueue = 3
	typingTime  = 2 * time.Minute
	// readingTime is the length of every other turn.
	readingTime = 3 * time.Second

	firstPrompt = "Write greet.sh, which greets the world"
	// testFailure starts what the project's test prints when it fails.
	testFailure = "FAIL:"
)

// startingFiles are the project's files before the agent has done anything.
var startingFiles = map[string]string{
	"test.sh": `said=$(sh greet.sh)
if [ "$said" != "Hello, world" ]; then
  echo "` + testFailure + ` greet.sh says '$said', not 'Hello, world'"
  exit 1
fi
echo PASS
`,
	".lineup/plan.md": "- [ ] Add farewell.sh\n- [ ] Write a README\n",
}

// An edit is the work of one turn.
type edit struct{ file, text, reply string }

var (
	writeGreeting = edit{"greet.sh", "echo 'Helo, world'\n", "I wrote greet.sh."}
	fixGreeting   = edit{"greet.sh", "echo 'Hello, world'\n", "I fixed the typo in greet.sh that failed the gate."}
	writeFarewell = edit{"farewell.sh", "echo 'Goodbye, world'\n", "I added farewell.sh."}
	writeReadme   = edit{"README.md", "# Greeter\n\nRun greet.sh, and then farewell.sh.\n", "I wrote README.md."}
)

// A step is how far the user has got.
type step uint8

const (
	starting step = iota
	queueing
	watching
	reviewing
)

// guides say what to do at each step. The first line of each is its title.
var guides = map[step]string{
	starting: ` Step 1 of 4: give the agent some work
Press Enter to send the prompt below.`,
	queueing: ` Step 2 of 4: queue more work while the agent is busy
Type each of these lines, and press Enter after it:
  /gate --fix sh test.sh   a gate: if this test fails, the agent must fix it
  /run plan                a plan: the two tasks listed in .lineup/plan.md`,
	watching: ` Step 3 of 4: watch the queue at the bottom of the screen
Its rows run one at a time, in order. You could walk away now.`,
	reviewing: ` Step 4 of 4: see what happened
Type one of these. A line that starts with ! runs in the shell.
  !lineup log    shows each row's result, changed files and reply
  !lineup diff   shows what the last row changed
  !lineup undo   takes that change back
To end the tour, press Esc and then Ctrl-C.`,
}

// A tour follows the user through the steps, and scripts the agent's work.
type tour struct {
	project Project
	step    step
	// firstTurn is the turn during which the user queues the rest.
	firstTurn turn
}

// NewGuide returns an agent that guides the user through the tour.
func NewGuide(cols, rows int, clock *deadline.Clock, project Project) *Agent {
	a := newAgent(cols, rows, clock)
	a.tour = &tour{project: project}
	a.canvas.say(bold, "lineup queues prompts and shell commands while your coding agent works.")
	a.canvas.say(faint, "This tour takes a minute. Its agent is scripted, and works in a scratch\n"+
		"project that is deleted afterwards. Your own files are not touched.\n")
	a.editor.Reset(firstPrompt)
	return a
}

func (t *tour) guide() string { return guides[t.step] }

// beginTurn notes that a turn has started, and returns how long it should take.
func (t *tour) beginTurn(begun turn) time.Duration {
	switch {
	case t.step == starting:
		t.step = queueing
		t.firstTurn = begun
		return typingTime
	case slowWord.MatchString(begun.prompt):
		return begun.length
	}
	return readingTime
}

// pace returns how long the running turn should take. The first one ends soon after the
// user has queued everything.
func (t *tour) pace(running turn, elapsed time.Duration) time.Duration {
	waitsForUser := t.step == queueing && running.since.Equal(t.firstTurn.since)
	if !waitsForUser || t.project.Queued() < rowsToQueue {
		return running.length
	}
	t.step = watching
	return elapsed + readingTime
}

// work makes the edit that a prompt asks for, and returns the reply.
func (t *tour) work(prompt string) (string, error) {
	var e edit
	switch {
	case strings.Contains(prompt, testFailure):
		e = fixGreeting
	case prompt == t.firstTurn.prompt:
		e = writeGreeting
	case strings.Contains(prompt, writeFarewell.file):
		e = writeFarewell
	case strings.Contains(prompt, "README"):
		e = writeReadme
		t.step = reviewing
	default:
		return defaultReply, nil
	}
	return e.reply, t.project.Write(e.file, e.text)
}
