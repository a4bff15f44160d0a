package planfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"lineup/internal/lib/lazyregexp"

	"lineup/queue/plan"
)

// ErrBoxLost says that a task has passed, but that its box was removed or reworded
// during the run, and so is not ticked. The run can go on.
var ErrBoxLost = errors.New("its checkbox was changed or removed during the run: tick it yourself, or it will run again")

// A Progress is one run of a plan. It ticks the boxes of the tasks that pass, opens
// those that anyone else ticks meanwhile, and remembers the entries that have no box.
// It reads the plan's rows once, so text that is added during the run is never run.
//
// For each entry of Unfinished, call Pass or Fail. Git describes the steps in between.
// A Progress is for one goroutine at a time.
type Progress struct {
	reader Reader
	// path is absolute, so that the run may change directory.
	path    string
	plan    plan.Plan
	record  *record
	witness *witness
	// sheets holds the plan's files that have boxes, by the name that entries use.
	sheets map[string]*sheet
	// gates holds the keys of the gates that have been joined to each task.
	gates    map[plan.Key][]plan.Key
	done     map[plan.Key]bool
	reopened []string
}

// Open starts a run of the plan in a file or a folder. It fails if that plan is
// running already. If the last run was killed, it first opens the boxes that were
// ticked during that run without passing.
func Open(path, stateDir string, reader Reader) (*Progress, error) {
	info, err := os.Stat(path)
	if path == Stdin || (err == nil && !info.IsDir() && !info.Mode().IsRegular()) {
		return nil, errors.New("a run records its progress in the plan, so the plan must be a file or a folder")
	}
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	rec, err := openRecord(stateDir, absolute)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := &Progress{
		reader: reader,
		path:   absolute,
		record: rec,
		sheets: map[string]*sheet{},
		gates:  map[plan.Key][]plan.Key{},
		done:   map[plan.Key]bool{},
	}
	err = p.start(path)
	if err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (p *Progress) start(path string) error {
	err := p.recoverBoxes()
	if err != nil {
		return err
	}
	files, err := p.reader.readFiles(path)
	if err != nil {
		return err
	}
	p.plan, err = p.reader.parse(path, files)
	if err != nil {
		return err
	}
	p.joinGates()
	var paths []string
	for _, file := range files {
		s, err := newSheet(file)
		if err != nil {
			return err
		}
		if s != nil {
			p.sheets[file.Name] = s
			paths = append(paths, s.Path)
		}
	}
	p.witness, err = startWitness(p.record.dir, paths)
	if err != nil {
		return err
	}
	return p.save()
}

// recoverBoxes opens the boxes that were ticked, without passing, during a run that
// was killed. A box that was still open when that run ended is the user's to tick.
func (p *Progress) recoverBoxes() error {
	killed := p.record.Running
	if killed == nil {
		return nil
	}
	for _, s := range killed.Sheets {
		s.releaseOpenIn(filepath.Join(killed.Witness, filepath.Base(s.Path)))
		err := p.enforce(s)
		if err != nil {
			return err
		}
	}
	p.record.Running = nil
	err := p.record.save()
	if err != nil {
		return err
	}
	removeWitnessCopies(p.record.dir)
	return nil
}

// joinGates makes a gate that directly follows a task part of that task, so that the
// task does not pass before it.
func (p *Progress) joinGates() {
	var entries []plan.Entry
	for _, entry := range p.plan.Entries {
		parsed, _ := p.reader.Syntax.Parse(entry.Rows[0].Typed) // reading the plan has checked it
		last := len(entries) - 1
		followsTask := last >= 0 && entry.After == entries[last].Key
		if !followsTask || !parsed.Row.Gate {
			entries = append(entries, entry)
			continue
		}
		task := &entries[last]
		task.Rows = slices.Concat(task.Rows, entry.Rows)
		task.Boxes = slices.Concat(task.Boxes, entry.Boxes)
		p.gates[task.Key] = append(p.gates[task.Key], entry.Key)
	}
	p.plan.Entries = entries
}

// Plan returns the plan as it was read, with the entries that earlier runs finished
// if they have no box.
func (p *Progress) Plan() plan.Plan { return p.plan }

// Reopened returns, and forgets, where boxes were opened because they had been ticked
// without passing. Each is FILE:LINE.
func (p *Progress) Reopened() []string {
	places := p.reopened
	p.reopened = nil
	return places
}

// shellSetup matches the commands whose effect ends with the shell that ran them.
var shellSetup = lazyregexp.New(`^\s*(cd|pushd|popd|export|source|\.)(\s|$)`)

// Unfinished returns the entries that are still to do. A row that has passed is among
// them if the task before it is, or if later entries need what it does to the shell.
func (p *Progress) Unfinished() []plan.Entry {
	var entries []plan.Entry
	unfinished := map[plan.Key]bool{}
	needed := 0
	for _, entry := range p.plan.Entries {
		switch {
		case p.done[entry.Key]:
		case len(entry.Boxes) > 0 || !p.record.Passed[entry.Key] || unfinished[entry.After]:
			unfinished[entry.Key] = true
			entries = append(entries, entry)
			needed = len(entries)
		case p.setsUpShell(entry):
			entries = append(entries, entry)
		}
	}
	return entries[:needed]
}

func (p *Progress) setsUpShell(entry plan.Entry) bool {
	typed := entry.Rows[0].Typed
	offset, isCommand := p.reader.Syntax.CommandOffset(typed)
	return isCommand && len(entry.Rows) == 1 && shellSetup.MatchString(typed.Text[offset:])
}

// Restart forgets which entries without a box have passed in earlier runs, and where.
func (p *Progress) Restart() error {
	clear(p.record.Passed)
	p.record.Worktree = ""
	return p.save()
}

// Worktree returns the one in which an earlier run has left the plan unfinished, if any.
func (p *Progress) Worktree() string { return p.record.Worktree }

// SetWorktree notes where this run's agent works. It is saved with the next step.
func (p *Progress) SetWorktree(dir string) { p.record.Worktree = dir }

func (p *Progress) entry(key plan.Key) (plan.Entry, error) {
	i := slices.IndexFunc(p.plan.Entries, func(e plan.Entry) bool { return e.Key == key })
	if i < 0 {
		return plan.Entry{}, fmt.Errorf("the plan has no entry %s", key)
	}
	return p.plan.Entries[i], nil
}

// Pass records that an entry has passed, and ticks its boxes. See ErrBoxLost.
func (p *Progress) Pass(key plan.Key) error {
	entry, err := p.entry(key)
	if err != nil {
		return err
	}
	// The ticks go first. If they were recorded first and then never written, the next
	// run would take it that the user had opened the boxes.
	err = p.setBoxes(entry, plan.Ticked)
	if err != nil {
		return err
	}
	p.done[key] = true
	if len(entry.Boxes) == 0 {
		p.record.Passed[key] = true
	}
	for _, gate := range p.gates[key] {
		p.record.Passed[gate] = true
	}
	for _, later := range p.plan.Entries {
		if later.After == key && !p.done[later.Key] {
			delete(p.record.Passed, later.Key)
		}
	}
	if p.record.Commit != nil && p.record.Commit.Key == key {
		p.record.Commit = nil
	}
	err = p.save()
	if err != nil {
		return err
	}
	if s := p.sheets[entry.File]; s != nil && s.hasLost(entry.Boxes) {
		return fmt.Errorf("%q passed, but %w", entry.Title, ErrBoxLost)
	}
	return nil
}

// Fail records that an entry has failed, and leaves its boxes open.
func (p *Progress) Fail(key plan.Key) error {
	entry, err := p.entry(key)
	if err != nil {
		return err
	}
	delete(p.done, key)
	delete(p.record.Passed, key)
	return errors.Join(p.withdrawTicks(entry), p.save())
}

// withdrawTicks opens an entry's boxes. Those that were ticked for its commit do not count
// as Reopened.
func (p *Progress) withdrawTicks(entry plan.Entry) error {
	err := p.enforceAll()
	byOthers := p.reopened
	err = errors.Join(err, p.setBoxes(entry, plan.Open))
	p.reopened = byOthers
	return err
}

// Close ends the run. Every box that was open at its start and has not passed is open.
func (p *Progress) Close() error {
	defer p.release()
	if p.record.Commit != nil && !p.done[p.record.Commit.Key] {
		entry, err := p.entry(p.record.Commit.Key)
		if err == nil {
			p.want(entry, plan.Open)
		}
	}
	err := p.enforceAll()
	if err != nil {
		return err
	}
	if len(p.Unfinished()) == 0 {
		p.record.Worktree = ""
	}
	p.record.Running = nil
	return p.record.save()
}

func (p *Progress) release() {
	p.witness.stop()
	p.record.unlock()
}

func (p *Progress) want(entry plan.Entry, mark plan.Mark) {
	if s := p.sheets[entry.File]; s != nil {
		s.want(entry.Boxes, mark)
	}
}

func (p *Progress) setBoxes(entry plan.Entry, mark plan.Mark) error {
	p.want(entry, mark)
	return p.enforceAll()
}

func (p *Progress) enforceAll() error {
	var errs []error
	for _, s := range p.sheets {
		errs = append(errs, p.enforce(s))
	}
	return errors.Join(errs...)
}

func (p *Progress) enforce(s *sheet) error {
	lines, err := s.enforce()
	if errors.Is(err, fs.ErrNotExist) {
		return nil // its boxes count as lost
	}
	for _, line := range lines {
		p.reopened = append(p.reopened, fmt.Sprintf("%s:%d", s.Name, line))
	}
	return err
}

func (p *Progress) save() error {
	running := &runningRecord{Witness: p.witness.copies}
	for _, s := range p.sheets {
		running.Sheets = append(running.Sheets, s)
	}
	p.record.Running = running
	return p.record.save()
}
