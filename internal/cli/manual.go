package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// This file holds the text that --help and the man page share.

// An entry is one item of a list: a flag, a key or an example, and what it does.
type entry struct{ Term, Text string }

// A topic is what a subcommand's help says beyond its summary and its flags.
type topic struct {
	Details  string
	Examples []entry
}

const tagline = "Queue prompts and shell commands for a coding agent"

var usages = []entry{
	{"lineup [FLAGS] [--] AGENT [ARG...]", "Run an agent, such as claude or codex"},
	{"lineup [FLAGS]", "Run your shell under lineup"},
	{"lineup COMMAND [FLAGS] [ARG...]", "Run one of the commands below"},
}

var overview = topic{
	Details: `While the agent works, type more prompts, or ! and a shell command. Each becomes a row in the queue, ` +
		`and the rows run one at a time, in order. If the agent fails or asks you something, the queue pauses. ` +
		`Ctrl-\ opens lineup's input at any time, and ? there lists the keys.`,
	Examples: []entry{
		{"lineup demo", "Take a one-minute tour."},
		{"lineup claude", "Run Claude Code with a queue."},
		{"lineup run --gate 'make test' --commit plan.md claude", "Do each task of a plan, test it and commit it."},
		{"lineup --ssh box codex", "Run Codex and the shell on another machine."},
	},
}

const (
	aboutPlans = "A plan is a Markdown or text file that lists tasks, or a folder with one file for each task. "
	aboutStdin = "With - as the text, it is read from standard input. "

	aboutReceipts = "RECEIPT is the six-character name that lineup log shows for each finished row. "
)

var topics = map[string]topic{
	"run": {
		aboutPlans + "lineup starts AGENT with its ARGs, sends it one task at a time, and exits at the end. " +
			"A second run starts at the first task that has not passed. It also works without a terminal, as in cron or CI. " +
			"The exit status is 0 only if every task passed.",
		[]entry{
			{"lineup run plan.md claude", "Do every open task."},
			{"lineup run --fresh --gate 'make test' --fix 2 --commit plan.md codex", "Give each task a new conversation, a test, two tries at a fix, and a commit."},
		},
	},
	"continue": {
		"Starts the agent that last ran in this directory, with the same flags and in the same conversation. Its unsent rows come back, paused.",
		[]entry{{"lineup continue", "Pick up after an exit or a crash."}},
	},
	"demo": {
		"The tour uses a scripted agent in a scratch project, which is deleted afterwards. " +
			"With --here or any other flag, the scripted agent runs in this directory instead, with your shell, settings and log. " +
			"In its prompts, [slow N] takes N seconds, [fail] fails, [ask] asks for permission and [say TEXT] sets the reply.",
		[]entry{
			{"lineup demo", "Take the tour."},
			{"lineup demo --load plan.md", "Try a plan without a real agent. The plan's commands do run."},
		},
	},
	"add": {
		"TEXT is read as if you had typed it, so it can be a prompt, a !command or a /gate. " + aboutStdin,
		[]entry{
			{"lineup add 'update the changelog'", "Queue a prompt."},
			{"lineup add '!make test'", "Queue a shell command."},
			{"git diff | lineup add --prompt -", "Queue another program's output as a prompt."},
		},
	},
	"ask": {
		"TEXT is sent as it is. " + aboutStdin + "The exit status is 1 if the turn fails or lineup cannot read the reply.",
		[]entry{{"lineup ask 'summarise your changes' >notes.md", "Save a reply to a file."}},
	},
	"load": {
		aboutPlans + "If the plan has a mistake, nothing is queued. Unlike lineup run, this needs a running lineup and ticks no checkboxes.",
		[]entry{
			{"lineup load --check plan.md", "See how the plan will be read."},
			{"lineup load --gate 'make test' plan.md", "Queue its tasks, with a test after each."},
		},
	},
	"ls": {
		"Each row is shown with its ID, which rm, mv and edit take.",
		[]entry{{"lineup ls --to codex", "List the rows queued for Codex."}},
	},
	"status": {
		"Prints the state of the queue, the number of rows, and what they are waiting for.",
		[]entry{{"lineup status --json", "Get the state in a script."}},
	},
	"ps": {
		"A conversation is one running agent with its queue. The ID in the first column is what --to takes.",
		[]entry{{"tmux set -g status-right '#(lineup ps --line)'", "Show a summary in tmux's status bar."}},
	},
	"wait": {
		"The exit status is 0 if every row succeeded, and 1 if the queue paused or a row failed.",
		[]entry{{"lineup wait && git push", "Push once all the work has succeeded."}},
	},
	"rm": {
		"lineup ls shows the IDs. The removed rows are printed.",
		[]entry{{"lineup rm 4 5", "Remove rows 4 and 5."}},
	},
	"mv": {
		"Position 1 is the front of the queue.",
		[]entry{{"lineup mv 7 1", "Make row 7 run next."}},
	},
	"edit": {
		aboutStdin + "Without TEXT, the row opens in your editor, and is not sent until you close that.",
		[]entry{{"lineup edit 4 'add tests for the lexer too'", "Replace the text of row 4."}},
	},
	"pause": {
		"The row that is running finishes. No other starts until you resume.",
		[]entry{{"lineup pause", "Stop after the current row."}},
	},
	"resume": {
		"After a prompt has failed, choose --retry or --skip. After a gate or a plan's command has failed, resuming runs it again.",
		[]entry{
			{"lineup resume --retry", "Send the failed prompt again, and continue."},
			{"lineup resume --at 3pm", "Do that at 3 pm, when a usage limit resets."},
		},
	},
	"clear": {
		"The rows are saved, and lineup restore brings them back.",
		[]entry{{"lineup clear", "Empty the queue."}},
	},
	"restore": {
		"lineup saves the unsent rows when it exits or crashes. This adds them to a running queue. " +
			"NAME chooses one of the queues that --list shows. --list and --discard need no running lineup.",
		[]entry{{"lineup restore --list", "See what can be restored."}},
	},
	"log": {
		"Shows the rows that ran in this directory or, if there are none, in all. " +
			"Each has a receipt: a six-character name that diff, undo and reply take.",
		[]entry{{"lineup log -n 10", "Show the last ten entries."}},
	},
	"diff": {
		aboutReceipts + "The default is the last row in this directory. The row must have run in a git work tree.",
		[]entry{{"lineup diff --stat k3v9qa", "List the files that one row changed."}},
	},
	"undo": {
		aboutReceipts + "The default is the last row in this directory. " +
			"Other changes are kept, and if they conflict, nothing is undone. An undo can itself be undone.",
		[]entry{{"lineup undo k3v9qa", "Undo one row."}},
	},
	"reply": {
		aboutReceipts + "The default is the last prompt in this directory.",
		[]entry{{"lineup reply | less", "Read the last reply."}},
	},
	"init": {
		"With this in your rc file, typing an agent's name starts it under lineup, and Tab completes lineup's arguments.",
		[]entry{
			{`eval "$(lineup init bash)"`, "Put this at the end of ~/.bashrc. For zsh, change the name."},
			{"lineup init fish | source", "Put this at the end of config.fish."},
		},
	},
	"doctor": {
		"With AGENT, it also starts that agent out of sight and checks that lineup can read its screen. No prompt is sent.",
		[]entry{{"lineup doctor claude", "Check Claude Code after an update."}},
	},
	"man": {
		"In a terminal, this opens the page in man. Into a file or a pipe, it prints the page in roff format.",
		[]entry{{"lineup man >~/.local/share/man/man1/lineup.1", "Install it, so that man lineup works."}},
	},
}

// synopsis returns how a subcommand is typed.
func synopsis(command *cli.Command) string {
	words := []string{"lineup", command.Name}
	if len(describeFlags(command.Flags)) > 0 {
		words = append(words, "[FLAGS]")
	}
	return strings.TrimSpace(strings.Join(append(words, command.ArgsUsage), " "))
}

// describeFlags leaves out --help, which every subcommand has.
func describeFlags(flags []cli.Flag) []entry {
	var entries []entry
	for _, f := range flags {
		if f != cli.HelpFlag {
			entries = append(entries, describeFlag(f))
		}
	}
	return entries
}

// describeFlag takes the name of a flag's value from the backticks in its usage.
func describeFlag(f cli.Flag) entry {
	switch f {
	case cli.HelpFlag:
		return entry{"--help", "Show the help"}
	case cli.VersionFlag:
		return entry{"--version", "Print lineup's version"}
	}
	documented := f.(cli.DocGenerationFlag) // all of the library's flags are
	pieces := strings.Split(documented.GetUsage(), "`")
	e := entry{Term: longName(f), Text: strings.Join(pieces, "")}
	for _, letter := range f.Names()[1:] {
		e.Term += ", -" + letter
	}
	if !takesValue(f) {
		return e
	}
	e.Term += " " + pieces[1]
	if fallback := documented.GetDefaultText(); fallback != "" {
		e.Text += fmt.Sprintf(" (default: %s)", fallback)
	}
	return e
}
