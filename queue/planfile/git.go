package planfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"
	"lineup/internal/lib/shellword"
	"lineup/queue/plan"
)

// Git writes the commands that commit a run's tasks, or set them aside. They are for
// the user's shell in the agent's directory, and mean the same in bash, zsh and fish.
//
// A run takes these steps, and goes on from each only if its command exits with 0:
//
//	at the start  Recovery, Repository, CleanTree
//	for a task    MarkStart, the task's own rows, Stage, Commit, Progress.Pass
//	if it fails   Progress.Fail, SetAside
//
// Commit records a token and ticks the task's boxes, and its command puts both in one
// commit. Until Pass, the ticks count for nothing: the next run opens them, and ticks
// them again only if Recovery finds the token. So the commit alone decides whether a
// task that was killed has passed.
type Git struct {
	progress *Progress
	program  string
	id       string // keeps the marks of different plans apart
	// exempt are the paths of the plan and of nested repositories, from the top of the
	// agent's repository. A change to them is not a dirty tree, and is never set aside.
	exempt []string
	// untracked are those of them that git would add, but that stay out of commits.
	untracked []string
}

// A Check is a command that must exit with 0 before a run starts.
type Check struct {
	Command string
	// Refusal gives the cause and the fix if it does not.
	Refusal string
}

// trailer is the line of a commit's message that holds its token.
const trailer = "Lineup-Task: "

// Git returns the run's git steps. program is the path of lineup where the agent
// works. Only MarkStart and SetAside use it: the other steps are plain git.
func (p *Progress) Git(program string, policy Policy) *Git {
	g := &Git{progress: p, program: program, id: p.record.id}
	if policy.usesGit() && p.reader.AgentDir != "" {
		g.locatePlan(repository{dir: p.reader.AgentDir}, p.path, p.record.Plan)
		g.locateNested(repository{dir: p.reader.AgentDir})
	}
	return g
}

// GitFor returns the git steps of a plan that is only loaded. It has no Progress, so
// Recovery, Stage and Commit are not for it.
func GitFor(path, program string, policy Policy, reader Reader) *Git {
	g := &Git{program: program, id: newToken()}
	if !policy.usesGit() || reader.AgentDir == "" {
		return g
	}
	absolute, err := filepath.Abs(path)
	if err == nil && path != Stdin {
		g.locatePlan(repository{dir: reader.AgentDir}, absolute)
	}
	g.locateNested(repository{dir: reader.AgentDir})
	return g
}

// locatePlan takes the plan's path and, for a symbolic link, also that of its target.
func (g *Git) locatePlan(agents repository, paths ...string) {
	if isFolder(paths[0]) && isTop(paths[0]) {
		paths, _ = taskFiles(paths[0]) // they have been read already
	}
	for _, path := range paths {
		plans := repository{dir: filepath.Dir(path)}
		name := "./" + filepath.Base(path)
		prefix, err := plans.git("rev-parse", "--show-prefix")
		fromTop := prefix + filepath.Base(path)
		if err != nil || !plans.sharesHistory(agents) || slices.Contains(g.exempt, fromTop) {
			continue
		}
		if plans.succeeds("check-ignore", "--quiet", "--", name) {
			continue // git leaves it alone
		}
		g.exempt = append(g.exempt, fromTop)
		if !plans.succeeds("--literal-pathspecs", "ls-files", "--error-unmatch", "--", name) {
			g.untracked = append(g.untracked, fromTop)
		}
	}
}

// locateNested finds the untracked repositories, such as the worktrees that agents make.
func (g *Git) locateNested(agents repository) {
	nested, _ := agents.nested() // Repository checks it
	g.exempt = append(g.exempt, nested...)
	g.untracked = append(g.untracked, nested...)
}

func isTop(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// Repository checks that the agent works in a git work tree.
func (g *Git) Repository() Check {
	return Check{
		Command: "git rev-parse --show-toplevel",
		Refusal: "--commit and --on-fail skip need git and a git repository: run git init, or leave them out",
	}
}

// CleanTree checks that nothing but the plan has changed, and that git can commit.
func (g *Git) CleanTree() []Check {
	paths := allExcept(g.exempt)
	return []Check{{
		Command: "git var GIT_COMMITTER_IDENT",
		Refusal: "git does not know who you are, so it cannot commit: set user.name and user.email with git config",
	}, {
		Command: "! git status --porcelain -uall" + paths + " | grep .",
		Refusal: "--commit needs a clean tree where the agent works, so that no commit gets another task's changes: commit them if they are good, or put them away with " + g.Stash(""),
	}}
}

// Stash returns the command with which the user can make the tree clean. It names the
// agent's worktree, if there is one.
func (g *Git) Stash(worktree string) string {
	git := "git"
	if worktree != "" {
		git += " -C " + shellword.QuoteIfNeeded(worktree)
	}
	return git + " stash -u" + allExcept(g.exempt)
}

// Recovery returns a command that exits with 0 if a commit that an earlier run started
// was made, in any work tree of the repository. If it does, call Recovered before Unfinished.
func (g *Git) Recovery() (command string, needed bool) {
	commit := g.progress.record.Commit
	if commit == nil {
		return "", false
	}
	return "git rev-parse --quiet --verify " + shellword.Quote(":/"+trailer+commit.Token), true
}

// Recovered passes the task whose commit Recovery has found.
func (g *Git) Recovered() error {
	p := g.progress
	commit := p.record.Commit
	if commit == nil {
		return nil
	}
	key, found := p.taskOf(commit)
	if !found { // it is ticked or gone
		p.record.Commit = nil
		return p.save()
	}
	commit.Key = key
	return p.Pass(key)
}

// taskOf returns the task that an earlier run committed. The agent may have added
// words to the task, so one with boxes is known by those.
func (p *Progress) taskOf(commit *commitRecord) (key plan.Key, found bool) {
	var lines []int
	for _, s := range p.sheets {
		if filepath.Base(s.Name) != commit.File {
			continue
		}
		for i, now := range plan.Follow(commit.Boxes, s.Boxes) {
			if !now.Reworded && slices.Contains(commit.Lines, commit.Boxes[i].Line) {
				lines = append(lines, now.Line)
			}
		}
	}
	wasCommitted := func(line int) bool { return slices.Contains(lines, line) }
	for _, entry := range p.plan.Entries {
		hasItsBox := filepath.Base(entry.File) == commit.File && slices.ContainsFunc(entry.Boxes, wasCommitted)
		if hasItsBox || (len(entry.Boxes) == 0 && entry.Key == commit.Key) {
			return entry.Key, true
		}
	}
	return "", false
}

// Stage opens the boxes that the agent has ticked, and returns the command that stages
// every change. It comes before the task's own ticks, so that a commit which a hook
// rejects leaves none in the index.
func (g *Git) Stage() (command string, err error) {
	err = g.progress.enforceAll()
	if err != nil {
		return "", err
	}
	return g.stageCommand(), nil
}

func (g *Git) stageCommand() string { return "git add --all" + allExcept(g.untracked) }

// commitCommand commits what is staged, with a paragraph of the message for each text. If
// nothing has changed, it makes no commit and exits with 0.
func commitCommand(paragraphs ...string) string {
	words := []string{"git diff --quiet --ignore-submodules && git diff --quiet --cached || git commit --all"}
	for _, text := range paragraphs {
		words = append(words, "-m", shellword.Quote(text))
	}
	return strings.Join(words, " ")
}

// Commit ticks a task's boxes, and returns the command that commits them with what is
// staged. If nothing has changed, it makes no commit and exits with 0.
func (g *Git) Commit(key plan.Key) (command string, err error) {
	p := g.progress
	entry, err := p.entry(key)
	if err != nil {
		return "", err
	}
	commit := &commitRecord{Key: key, Token: newToken(), File: filepath.Base(entry.File), Lines: entry.Boxes}
	if s := p.sheets[entry.File]; s != nil {
		commit.Boxes = s.Boxes
	}
	p.record.Commit = commit
	err = p.save()
	if err != nil {
		return "", err
	}
	err = p.setBoxes(entry, plan.Ticked)
	if err != nil {
		return "", err
	}
	return commitCommand(entry.Title, trailer+commit.Token), nil
}

// MarkStart returns the command that records the state of the tree before a task.
func (g *Git) MarkStart() string {
	return g.subcommand(markAction, g.exempt...)
}

// SetAside returns the command that moves all that a task has done since MarkStart to
// a new branch. What it prints says how to get that back.
func (g *Git) SetAside(entry plan.Entry) string {
	return g.subcommand(setAsideAction, "lineup/"+slug(entry.Title)+newToken()[:4])
}

func (g *Git) subcommand(action string, args ...string) string {
	words := []string{shellword.QuoteIfNeeded(g.program), Subcommand, action, g.id}
	for _, arg := range args {
		words = append(words, shellword.QuoteIfNeeded(arg))
	}
	return strings.Join(words, " ")
}

var slugWord = lazyregexp.New(`[a-z0-9]{1,16}`)

// slug returns the first words of a title, each followed by a dash.
func slug(title string) string {
	const maxWords = 5
	var out strings.Builder
	for _, each := range slugWord.Compiled().FindAllString(strings.ToLower(title), maxWords) {
		out.WriteString(each + "-")
	}
	return out.String()
}

// allExcept returns the arguments that make git leave out some paths.
func allExcept(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	words := []string{" -- :/"}
	for _, path := range paths {
		words = append(words, shellword.Quote(":(top,literal,exclude)"+path))
	}
	return strings.Join(words, " ")
}
