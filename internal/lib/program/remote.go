package program

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"lineup/internal/lib/lazyregexp"
)

// A program is started on another machine in two stages, so that nothing of it
// shows in a list of processes and no shell there but sh has to parse it. The
// command line is always Boot, which reads the rest from its terminal.

// MarkCommand is the OSC number of the two marks that come back: "boot;PID;SHELL"
// when the terminal is ready for a Script, and "bye;NONCE" when the program has ended.
// A terminal that closes without the second has lost its link.
const MarkCommand = "7374"

// Boot is for sh -c. It has nothing that any login shell acts on in single quotes.
const Boot = `t=$(stty -g); stty raw -echo; printf "\033]` + MarkCommand + `;boot;%s;%s\007" "$$" "${SHELL-}"; ` +
	`while IFS= read -r s; do case $s in lineup:*) stty "$t"; eval "$(printf %b "${s#lineup:}")"; exit;; esac; done`

// ParseBoot reads what follows "boot;" in a mark. The process is the sh that runs
// Boot, which becomes the program's parent; it is zero if the mark is malformed. The
// shell is the user's login shell on that machine, and may be empty.
func ParseBoot(text string) (pid int, shell string) {
	number, shell, _ := strings.Cut(text, ";")
	pid, err := strconv.Atoi(number)
	if err != nil || pid < 0 {
		return 0, shell
	}
	return pid, shell
}

var (
	validName = lazyregexp.New(`^[A-Za-z_]\w*$`)
	// localName matches the variables that belong to one terminal or one shell.
	localName = lazyregexp.New(`^(_|SSH_TTY|PWD|OLDPWD|SHELLOPTS|BASHOPTS|BASH_VERSINFO|PPID|E?UID|OPTIND)$`)
)

// Script returns what to type once Boot is ready: one line of printable ASCII.
func (p Program) Script(nonce string) string {
	commands := slices.Concat(cleanupCommands(nonce), p.fileCommands(), p.dirCommands(), p.runCommands())
	var line strings.Builder
	for _, b := range []byte(strings.Join(commands, "\n")) {
		if b < ' ' || b > '~' || b == '\\' {
			fmt.Fprintf(&line, `\0%03o`, b)
		} else {
			line.WriteByte(b)
		}
	}
	return "\nlineup:" + line.String() + "\n"
}

// cleanupCommands make sh outlast the keys and the hang-up that end the program, so
// that it can remove the private directory and send the last mark.
func cleanupCommands(nonce string) []string {
	return []string{
		`d=`,
		`bye() { [ -z "$d" ] || rm -rf -- "$d"; printf '\033]` + MarkCommand + `;bye;` + nonce + `\007'; }`,
		`trap bye EXIT`,
		`trap : INT QUIT`,
		`trap 'exit 129' HUP TERM`,
	}
}

// fileCommands write the Files in a private directory, whose path they leave in $d.
func (p Program) fileCommands() []string {
	if len(p.Files) == 0 {
		return nil
	}
	commands := []string{`d=$(mktemp -d) || exit 127`}
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		if dir := path.Dir(name); dir != "." {
			commands = append(commands, fmt.Sprintf(`mkdir -p "$d"/%s || exit 127`, quote(dir)))
		}
		commands = append(commands, fmt.Sprintf(`printf %%s %s >"$d"/%s || exit 127`, quote(p.Files[name]), quote(name)))
	}
	return commands
}

func (p Program) dirCommands() []string {
	var target string
	underHome, startsAtHome := strings.CutPrefix(p.Dir+"/", "~/")
	switch {
	case p.Dir == "":
		return nil
	case startsAtHome:
		target = `-- "$HOME"/` + quote(underHome)
	case strings.HasPrefix(p.Dir, "/"):
		target = quote(p.Dir)
	default:
		target = quote("./" + p.Dir) // so that it is neither an option nor looked up in CDPATH
	}
	return []string{"cd " + target + " || exit 127"}
}

// runCommands run the program in a subshell, so that its variables cannot change $d.
func (p Program) runCommands() []string {
	commands := []string{"(", "set -- " + quoteAll(p.Args)}
	if exports := p.exports(); len(exports) > 0 {
		commands = append(commands, "export "+quoteAll(exports))
	}
	return append(commands, `exec "$@"`, ")")
}

// exports returns the NAME=VALUE entries to set on the other machine.
func (p Program) exports() []string {
	var entries []string
	for _, entry := range p.Env {
		name := variableName(entry)
		if validName.MatchString(name) && !localName.MatchString(name) {
			entries = append(entries, entry)
		}
	}
	return append(entries, p.Set...)
}

// quote makes s one word to sh, with $d for the private directory.
func quote(s string) string {
	return "'" + strings.NewReplacer("'", `'\''`, Private, `'"$d"'`).Replace(s) + "'"
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}
