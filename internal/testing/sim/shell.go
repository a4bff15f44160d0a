package sim

import (
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/program"
	"lineup/wrap/effect"
)

const (
	triggerKey = "\x1b[24;8~"
	syncByte   = "\x1e"
	interrupt  = "\x03"
)

// A Shell speaks the hooks' marks, and knows a few commands:
//
//	sleep      runs until End or Ctrl-C
//	password   is sleep, reading a password
//	confirm    is sleep, reading a line
//	false      fails
//	cd DIR     changes directory, unless DIR is among Missing
//	exit       ends the shell
//	(          is a syntax error
//	demo       typed by the user, starts the agent
//
// Any other prints "did it". A leading space keeps a command out of the history.
type Shell struct {
	ID effect.ChildID
	// Dir is the directory of its prompt, and RanIn that of each of lineup's commands.
	Dir   string
	RanIn []string
	// Missing are directories that do not exist.
	Missing []string
	// Got is the keys that commands have read, and Paged the commands that could use a pager.
	Got   string
	Paged []string
	// Answered, if set, gets each line that is given to a question.
	Answered func(line string)

	world    *World
	running  string
	terminal program.TerminalState
	token    string // of lineup's last command
	ours     bool   // the running command is lineup's
	returnTo string
	status   int
	line     string // what the user has typed at the prompt
	answer   string // and at a question
	calling  bool
}

func (w *World) newShell(id effect.ChildID, reports bool) *Shell {
	sh := &Shell{ID: id, Dir: Project, world: w}
	w.Shell = sh
	sh.mark("hello;bash")
	if reports {
		sh.call("env")
	} else {
		sh.prompt()
	}
	return sh
}

// Print writes output.
func (sh *Shell) Print(text string) { sh.world.write(sh.ID, text) }

func (sh *Shell) mark(text string) { sh.Print("\x1b]7373;" + Nonce + ";" + text + "\a") }

func (sh *Shell) prompt() {
	sh.mark("dir;" + sh.Dir)
	sh.mark(fmt.Sprintf("ready;%s;%d;key", sh.token, sh.status))
	sh.Print("$ " + sh.line)
}

// AskPassword has the running command ask for a password.
func (sh *Shell) AskPassword() {
	sh.terminal = program.TerminalState{Hidden: true}
	sh.Print("Password: ")
}

// Ask has the running command read a line.
func (sh *Shell) Ask(question string) {
	sh.terminal = program.TerminalState{Reading: program.IsReading}
	sh.Print(question)
}

// AskKey has the running command read single keys.
func (sh *Shell) AskKey(question string) {
	sh.terminal = program.TerminalState{Hidden: true, Raw: true}
	sh.Print(question)
}

// StopReading has the running command go on without an answer.
func (sh *Shell) StopReading() {
	sh.terminal = program.TerminalState{Reading: program.NotReading}
	sh.answer = ""
}

// After has the running command do something later.
func (sh *Shell) After(delay time.Duration, do func()) { sh.world.after(delay, do) }

func (sh *Shell) inspect() program.TerminalState { return sh.terminal }

func (sh *Shell) read(keys string) {
	switch {
	case sh.calling:
		sh.takeAnswer(keys)
	case sh.running != "":
		sh.giveCommand(keys)
	case keys == triggerKey:
		sh.mark("ack")
	case keys == syncByte:
		sh.mark("drained")
		sh.prompt()
	case strings.HasPrefix(keys, "+text:"):
		sh.load(keys)
	case keys == "\r":
		sh.runUsersLine()
	default:
		sh.line += keys
		sh.Print(keys)
	}
}

func (sh *Shell) giveCommand(keys string) {
	if keys == interrupt {
		sh.End(130)
		return
	}
	sh.Got += keys
	echoes := sh.terminal.Reading == program.IsReading
	switch {
	case !echoes && !sh.terminal.Hidden:
	case keys == "\r":
		sh.finishAnswer()
	default:
		sh.answer += keys
		if echoes {
			sh.Print(keys)
		}
	}
}

func (sh *Shell) finishAnswer() {
	line := sh.answer
	sh.StopReading()
	sh.Print("\r\n")
	if sh.Answered != nil {
		sh.Answered(line)
	}
}

func (sh *Shell) load(payload string) {
	lines, token, _ := strings.Cut(strings.TrimSuffix(payload, "\n"), "=")
	fields := map[string]string{}
	for line := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r == '\n' }) {
		name, escaped, _ := strings.Cut(line[1:], ":")
		piece, _ := strconv.Unquote(`"` + strings.ReplaceAll(escaped, `"`, `\"`) + `"`)
		fields[name] += piece
	}
	command := fields["text"]
	sh.token = token
	sh.ours = true
	if strings.HasPrefix(command, " ") {
		sh.mark("loaded;private")
	} else {
		sh.mark("loaded")
	}
	sh.Print(command + "\r\n")
	if _, returns := fields["return"]; returns {
		sh.returnTo = sh.Dir
	}
	switch dir := fields["dir"]; {
	case command == "(":
		sh.mark("invalid")
		sh.End(2)
		return
	case slices.Contains(sh.Missing, dir):
		sh.mark("nodir")
		sh.End(1)
		return
	case dir != "":
		sh.Dir = dir
	}
	if fields["pagers"] == "" {
		sh.Paged = append(sh.Paged, command)
	}
	sh.RanIn = append(sh.RanIn, sh.Dir)
	sh.run(command)
}

func (sh *Shell) runUsersLine() {
	line := sh.line
	sh.line = ""
	sh.ours = false
	sh.Print("\r\n")
	if line != "demo" {
		sh.run(line)
		return
	}
	sh.mark("start")
	sh.call(line)
}

func (sh *Shell) run(command string) {
	sh.world.Journal = append(sh.world.Journal, "$ "+command)
	sh.running = command
	sh.StopReading()
	sh.mark("start")
	switch name, argument, _ := strings.Cut(command, " "); name {
	case "sleep":
	case "password":
		sh.AskPassword()
	case "confirm":
		sh.Ask("Go on? [y/N] ")
	case "cd":
		sh.End(sh.cd(argument))
	case "exit":
		sh.world.Soon(func() { sh.world.core.Exited(sh.ID, 0) })
	case "false":
		sh.Print("did it\r\n")
		sh.End(1)
	default:
		sh.Print("did it\r\n")
		sh.End(0)
	}
}

func (sh *Shell) cd(target string) (status int) {
	dir := path.Join(sh.Dir, target)
	if slices.Contains(sh.Missing, dir) {
		status = 1
	} else {
		sh.Dir = dir
	}
	sh.mark(fmt.Sprintf("cd;%d;%s", status, target))
	return status
}

// End ends the running command.
func (sh *Shell) End(status int) {
	sh.running = ""
	sh.status = status
	sh.terminal = program.TerminalState{Hidden: true, Raw: true}
	if !sh.ours {
		sh.prompt()
		return
	}
	sh.mark("left;" + sh.Dir)
	if sh.returnTo != "" {
		sh.Dir = sh.returnTo
		sh.returnTo = ""
	}
	sh.mark("end;" + sh.token + ";")
}

// call asks lineup to start a program that is all of its command line.
func (sh *Shell) call(name string) {
	fields := []string{name, "", "", name, "__lineup_agent " + name, sh.Dir, "1", name, "HOME=/home"}
	sh.mark("part;" + base64.StdEncoding.EncodeToString([]byte(strings.Join(fields, "\x00")+"\x00")))
	sh.mark("launch")
	sh.calling = true
}

func (sh *Shell) takeAnswer(answer string) {
	sh.mark("answered;" + base64.StdEncoding.EncodeToString([]byte(answer)))
	sh.calling = strings.Contains(answer, "wait")
	if !sh.calling {
		sh.prompt()
	}
}
