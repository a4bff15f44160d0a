package program

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A program is started on another machine in two stages, so that nothing of it
// shows in a list of processes and no shell there but sh has to parse it. The
// command line is always Boot, which reads the rest from its terminal.

// MarkCommand is the OSC number of the two marks that come back: "boot;SHELL" when
// the terminal is ready for a Script, and "bye;NONCE" when the program has ended.
// A terminal that closes without the second has lost its link.
const MarkCommand = "7374"

// Boot is for sh -c. It has nothing that any login shell acts on in single quotes.
const Boot = `t=$(stty -g); stty raw -echo; printf "\033]` + MarkCommand + `;boot;%s\007" "${SHELL-}"; ` +
	`while IFS= read -r s; do case $s in lineup:*) stty "$t"; eval "$(printf %b "${s#lineup:}")"; exit;; esac; done`

var (
	variable = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// ownVariable matches those that belong to one terminal or one shell.
	ownVariable = regexp.MustCompile(`^(_|SSH_TTY|PWD|OLDPWD|SHELLOPTS|BASHOPTS|BASH_VERSINFO|PPID|E?UID|OPTIND)$`)
)

// quote makes s one word to sh, with $d for the private directory.
func quote(s string) string {
	return "'" + strings.NewReplacer("'", `'\''`, Private, `'"$d"'`).Replace(s) + "'"
}

// Script returns what to type once Boot is ready.
func (p Program) Script(nonce string) string {
	var line strings.Builder
	for _, b := range []byte(p.commands(nonce)) {
		if b < ' ' || b > '~' || b == '\\' {
			fmt.Fprintf(&line, `\0%03o`, b)
		} else {
			line.WriteByte(b)
		}
	}
	return "\nlineup:" + line.String() + "\n"
}

func (p Program) commands(nonce string) string {
	// Keys and a hang-up are for the program. sh stays to clear up after it.
	lines := []string{
		`d=`, `bye() { [ -z "$d" ] || rm -rf -- "$d"; printf '\033]` + MarkCommand + `;bye;` + nonce + `\007'; }`,
		`trap bye EXIT`, `trap : INT QUIT`, `trap 'exit 129' HUP TERM`,
	}
	if len(p.Files) > 0 {
		lines = append(lines, `d=$(mktemp -d) || exit 127`)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		lines = append(lines, fmt.Sprintf(`printf %%s %s >"$d"/%s || exit 127`, quote(p.Files[name]), quote(name)))
	}
	if home, ok := strings.CutPrefix(p.Dir+"/", "~/"); ok {
		lines = append(lines, `cd -- "$HOME"/`+quote(home)+" || exit 127")
	} else if strings.HasPrefix(p.Dir, "/") {
		lines = append(lines, "cd "+quote(p.Dir)+" || exit 127")
	} else if p.Dir != "" { // neither an option nor on the CDPATH
		lines = append(lines, "cd "+quote("./"+p.Dir)+" || exit 127")
	}
	// The program runs in a subshell, so that its variables cannot change ours.
	args := make([]string, len(p.Args))
	for i, arg := range p.Args {
		args[i] = quote(arg)
	}
	var exports []string
	for _, entry := range p.Env {
		if name, _, _ := strings.Cut(entry, "="); variable.MatchString(name) && !ownVariable.MatchString(name) {
			exports = append(exports, quote(entry))
		}
	}
	lines = append(lines, "(", "set -- "+strings.Join(args, " "))
	for _, entry := range p.Set {
		if name, _, _ := strings.Cut(entry, "="); p.Keep {
			lines = append(lines, fmt.Sprintf(`[ -z "${%s+set}" ] || export %s%[1]s="$%[1]s"`, name, KeptPrefix))
		}
		exports = append(exports, quote(entry))
	}
	if len(exports) > 0 {
		lines = append(lines, "export "+strings.Join(exports, " "))
	}
	return strings.Join(append(lines, `exec "$@"`, ")"), "\n")
}
