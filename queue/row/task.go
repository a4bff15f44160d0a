package row

import (
	"fmt"
	"slices"
	"time"
)

// A task is one row that takes several steps: a new conversation, its prompt, a check and a
// commit, say. So it is moved, deleted and saved as a whole.
//
// Until it begins, the row's own fields are its prompt. From then on they are the step at
// hand, and after each step the row goes back to the head of the queue with the next.

// A Task is the rest of such a row. It is never changed, only replaced.
type Task struct {
	Title string `json:"title"`
	// Number counts from 1 to Of. It is zero for a row that stands between a plan's tasks.
	Number int `json:"number,omitempty"`
	Of     int `json:"of,omitempty"`
	// Key names it in the plan that `lineup run` keeps. Other tasks have none.
	Key string `json:"key,omitempty"`

	// Handed marks the row that a handoff has put in another agent's queue.
	Handed bool `json:"-"`

	// Role is that of the step at hand.
	Role Role `json:"role,omitempty"`
	// Before are the steps that precede the prompt, until the task begins. After are those
	// that follow the step at hand.
	Before []Step `json:"before,omitempty"`
	After  []Step `json:"after,omitempty"`
	// SetAside, if set, is the command that clears the task's changes away when it is skipped.
	// It prints how to get them back.
	SetAside string `json:"set_aside,omitempty"`
	// Advice says what to do if the step at hand fails.
	Advice string `json:"advice,omitempty"`

	// Timeout, unless it is zero, bounds each step.
	Timeout time.Duration `json:"timeout,omitempty"`
	// SkipOnFail goes on with the next row after a failure.
	SkipOnFail bool    `json:"skip_on_fail,omitempty"`
	OnLimit    OnLimit `json:"on_limit,omitempty"`

	// Stranded is set if the task was loaded for another directory than the agent's. Its checks
	// and its commit would then be of other files, so it never goes on.
	Stranded bool `json:"stranded,omitempty"`

	// Prepared is set once the plan's file is ready for the step at hand.
	Prepared bool `json:"-"`
}

// A Step is one prompt or command of a task.
type Step struct {
	Role   Role   `json:"role"`
	Row    Row    `json:"row"`
	Advice string `json:"advice,omitempty"`
}

// A Role is what a step is for. Its value is written in the files, and shown in the panel.
type Role string

// The roles.
const (
	NotBegun     Role = ""
	Preparing    Role = "preparing"
	StartingNew  Role = "starting a new conversation"
	Working      Role = "working"
	Checking     Role = "checking"
	Fixing       Role = "fixing"
	Staging      Role = "staging"
	Committing   Role = "committing"
	SettingAside Role = "setting its changes aside"
)

// OnLimit says what to do at a usage limit or an outage. Its value is written in the files.
type OnLimit string

// The choices.
const (
	AsConfigured OnLimit = ""
	WaitOnLimit  OnLimit = "wait"
	StopOnLimit  OnLimit = "stop"
)

// Label returns a task's name and progress, such as "task 3 of 12, checking".
func (t *Task) Label() string {
	name := "plan"
	if t.Number > 0 {
		name = fmt.Sprintf("task %d of %d", t.Number, t.Of)
	}
	if t.Role == NotBegun {
		return name
	}
	return name + ", " + string(t.Role)
}

// IsTask reports whether the row takes several steps.
func (r Row) IsTask() bool { return r.Task != nil }

// IsNumberedTask reports whether it is one of a plan's tasks, and not a row between them.
func (r Row) IsNumberedTask() bool { return r.IsTask() && r.Task.Number > 0 }

// HasTimeout reports whether the row is a task whose steps have a time limit.
func (r Row) HasTimeout() bool { return r.IsTask() && r.Task.Timeout > 0 }

// NeedsShell reports whether the row is a command, or a task that has one.
func (r Row) NeedsShell() bool {
	return slices.ContainsFunc(r.Steps(), func(step Row) bool { return step.Kind == Command })
}

// Steps returns all that the row could still send.
func (r Row) Steps() []Row {
	if !r.IsTask() {
		return []Row{r}
	}
	var all []Row
	for _, step := range slices.Concat(r.Task.Before, []Step{{Row: r}}, r.Task.After) {
		all = append(all, step.Row.bare())
	}
	if r.Task.SetAside != "" {
		all = append(all, Row{Kind: Command, Text: r.Task.SetAside})
	}
	return all
}

// InRun reports whether the row belongs to a plan that `lineup run` keeps. That plan is then
// the record of what is left to do, so the row is not saved.
func (r Row) InRun() bool { return r.IsTask() && r.Task.Key != "" }

// Role returns the role of a task's step at hand. Any other row has NotBegun.
func (r Row) Role() Role {
	if !r.IsTask() {
		return NotBegun
	}
	return r.Task.Role
}

// IsHousekeeping reports whether the row is one of lineup's own steps that leave the files alone.
func (r Row) IsHousekeeping() bool {
	return r.Role() == Preparing || r.Role() == StartingNew || r.Role() == Staging
}

// Begin returns a task at its first step.
func (r Row) Begin() Row {
	own := Step{Role: Working, Row: r.bare()}
	if r.Gate {
		own.Role = Checking
	}
	return r.withSteps(slices.Concat(r.Task.Before, []Step{own}, r.Task.After))
}

// Next returns a task at its next step, if it has one.
func (r Row) Next() (next Row, found bool) {
	if !r.IsTask() || len(r.Task.After) == 0 {
		return Row{}, false
	}
	return r.withSteps(r.Task.After), true
}

// WithFix returns a task whose gate has failed, with a prompt to fix that first.
func (r Row) WithFix(prompt Row) Row {
	fix := Step{Role: Fixing, Row: prompt}
	gate := Step{Role: Checking, Row: r.bare()}
	return r.withSteps(slices.Concat([]Step{fix, gate}, r.Task.After))
}

// Abandon returns a task that is being skipped, at the step that sets its changes aside, if
// it needs one.
func (r Row) Abandon() (last Row, found bool) {
	switch r.Role() {
	case NotBegun, Preparing, SettingAside:
		return Row{}, false
	default:
		step := Step{Role: SettingAside, Row: Row{Kind: Command, Text: r.Task.SetAside, Planned: true, Anchored: true}}
		return r.withSteps([]Step{step}), r.Task.SetAside != ""
	}
}

// NeedsPreparing reports whether the plan's file must be changed before the step at hand.
func (r Row) NeedsPreparing() bool {
	return r.InRun() && !r.Task.Prepared && (r.Role() == Staging || r.Role() == Committing)
}

// WithPrepared returns a task whose step is, or is no longer, prepared.
func (r Row) WithPrepared(prepared bool) Row {
	if r.IsTask() {
		task := *r.Task
		task.Prepared = prepared
		r.Task = &task
	}
	return r
}

// Strand returns a task that can no longer go on.
func (r Row) Strand() Row {
	task := *r.Task
	task.Stranded = true
	r.Task = &task
	return r
}

// Brief returns the row without the other steps of its task.
func (r Row) Brief() Row {
	if r.IsTask() {
		t := r.Task
		r.Task = &Task{Title: t.Title, Number: t.Number, Of: t.Of, Role: t.Role, Handed: t.Handed, Advice: t.Advice}
	}
	return r
}

func (r Row) withSteps(steps []Step) Row {
	task := *r.Task
	task.Role = steps[0].Role
	task.Advice = steps[0].Advice
	task.Before = nil
	task.After = steps[1:]
	task.Prepared = false

	next := steps[0].Row.bare()
	next.ID = r.ID
	next.Task = &task
	return next
}

// bare returns what the row sends, and nothing of its place in a queue.
func (r Row) bare() Row {
	return Row{Kind: r.Kind, Text: r.Text, To: r.To, Gate: r.Gate, Fixes: r.Fixes, Literal: r.Literal, Planned: r.Planned, Anchored: r.Anchored}
}
