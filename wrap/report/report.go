// Package report stands in for the UI where there is no terminal, as under cron. It prints
// a line for each row. Nobody is there to answer anything, so a question ends the run.
package report

import (
	"strings"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/internal/lib/glyph"
	"lineup/prompt"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
	"lineup/wrap/pane"
	"lineup/wrap/shell"
)

// The size of the children's terminals.
const (
	Cols = 120
	Rows = 40
)

const (
	// An agent may look as if it needed an answer for a moment, between two frames.
	dialogWait = 2 * time.Second
	// A command that shows a prompt may only be slow to finish its line.
	questionWait = 10 * time.Second
	// Anything else has to show on a screen that has stood still for quietWait, since a busy
	// machine is slow to draw. Nothing is waited for longer than obstacleLimit.
	quietWait     = 20 * time.Second
	obstacleLimit = 3 * time.Minute
	// outputLines is how much of a failed command's output is printed.
	outputLines = 20
)

// A Reporter prints what an engine does.
type Reporter struct {
	engine *engine.Engine
	clock  *deadline.Clock
	out    *effect.List
	// notify is set if the user has a command for notifications.
	notify bool

	text       []byte
	stuckSince time.Time
	resumeAt   time.Time // that has been reported
}

// New returns a reporter for an engine whose panes are shown nowhere.
func New(e *engine.Engine, notify bool, clock *deadline.Clock, out *effect.List) *Reporter {
	return &Reporter{engine: e, notify: notify, clock: clock, out: out}
}

// Inform has nothing to tell the engine: there is no input.
func (r *Reporter) Inform() {}

// Advance prints what has happened. The engine never has to catch up with it.
func (r *Reporter) Advance() bool {
	for _, event := range r.engine.TakeEvents() {
		s := event.In.Snapshot()
		switch news := event.News.(type) {
		case engine.Ended:
			r.printResult(news.Result, news.Took)
		case engine.Noticed:
			r.print(prompt.DescribeTrouble(news.Notice, s))
		case engine.Rested:
			r.tell(s, prompt.DescribeRest(s))
		}
	}
	return false
}

// Present reports a wait, and ends a run that has come to need an answer.
func (r *Reporter) Present() {
	r.Advance()
	c := r.engine.First().Active()
	s := c.Snapshot()
	if !s.ResumeAt.IsZero() && !s.ResumeAt.Equal(r.resumeAt) {
		r.resumeAt = s.ResumeAt
		r.print(prompt.Describe(s))
	}
	if r.engine.Ended() || !r.stuck(c) {
		return
	}
	r.quote(screenLines(screenOf(c)))
	r.tell(s, prompt.NeedsYou)
	r.engine.End(engine.Ending{Status: 1, Cause: prompt.DescribeUnanswered(s)})
}

// stuck reports whether the conversation has needed an answer for long enough.
func (r *Reporter) stuck(c *engine.Conversation) bool {
	s := c.Snapshot()
	onlyApproval := s.Reason == reason.Approval && s.Wait != reason.Dialog // that holds nothing up
	mayNeedAnswer := s.NeedsAnswer || s.Reason == reason.Starting
	if !mayNeedAnswer || onlyApproval || !s.ResumeAt.IsZero() {
		r.stuckSince = time.Time{}
		return false
	}
	if r.stuckSince.IsZero() {
		r.stuckSince = r.clock.Now()
	}
	switch s.Reason {
	case reason.Question:
		return showsPrompt(c.Shell()) && r.clock.ElapsedOrWake(c.Shell().Pane().OutputAt(), questionWait)
	case reason.Dialog, reason.Approval:
		if len(screenLines(screenOf(c))) == 0 { // it is reported before it is drawn
			return r.clock.ElapsedOrWake(r.stuckSince, quietWait)
		}
		return r.clock.ElapsedOrWake(r.stuckSince, dialogWait)
	default:
		return r.standsStill(screenOf(c)) || r.clock.ElapsedOrWake(r.stuckSince, obstacleLimit)
	}
}

func (r *Reporter) standsStill(p *pane.Pane) bool {
	quiet := r.clock.ElapsedOrWake(r.stuckSince, quietWait) && r.clock.ElapsedOrWake(p.OutputAt(), quietWait)
	return quiet && len(screenLines(p)) > 0
}

// showsPrompt tells a command that asks from one that only listens while it works, as ssh does.
func showsPrompt(sh *shell.Shell) bool {
	screen := sh.Pane().Screen
	return screen.Cursor().X > 0 || screen.Alternate() || sh.Question().Kind == shell.Secret
}

func screenOf(c *engine.Conversation) *pane.Pane {
	if c.Shell().Job() != nil || c.Agent() == nil {
		return c.Shell().Pane()
	}
	return c.Pane()
}

// Close prints the last of what has happened. If the agent has exited too soon, only its
// screen says why.
func (r *Reporter) Close() {
	r.Advance()
	if ending := r.engine.Ending(); ending.ByAgent && ending.Status != 0 {
		first := r.engine.First()
		r.print(prompt.Name(first.Snapshot()) + " has exited")
		r.quote(screenLines(first.Pane()))
	}
}

// Output returns the text to print. It is valid until the next event.
func (r *Reporter) Output() []byte {
	text := r.text
	r.text = r.text[:0]
	return text
}

// UserBusy reports false: there is no user.
func (r *Reporter) UserBusy() bool { return false }

// Warn prints why something went wrong.
func (r *Reporter) Warn(err error) { r.print(err.Error()) }

func (r *Reporter) tell(s *api.Snapshot, news string) {
	if r.notify {
		r.out.Add(effect.Notify("lineup: " + prompt.Name(s) + ": " + news))
	}
}

func (r *Reporter) print(line string) {
	if line != "" {
		r.write(r.clock.Now().Format(time.TimeOnly) + "  " + line)
	}
}

func (r *Reporter) write(line string) {
	r.text = append(r.text, strings.TrimRight(glyph.Inert(line), " ")+"\n"...)
}

func (r *Reporter) quote(lines []string) {
	for _, line := range lines {
		r.write("    | " + line)
	}
}

func (r *Reporter) printResult(result outcome.Result, took time.Duration) {
	r.print(prompt.DescribeResult(result, took))
	if !result.IsFailure() {
		return
	}
	if detail := strings.TrimRight(result.Message+result.Output, "\n"); detail != "" {
		lines := strings.Split(detail, "\n")
		r.quote(lines[max(0, len(lines)-outputLines):])
	}
}

// screenLines returns what a child shows, without runs of blank rows.
func screenLines(p *pane.Pane) []string {
	var lines []string
	blank := true
	for y := range Rows {
		text := p.Screen.Text(y)
		if text != "" || !blank {
			lines = append(lines, text)
		}
		blank = text == ""
	}
	return lines
}
