package shellhooks

import (
	"slices"

	"lineup/internal/lib/lazyregexp"
)

// pagerVariables are set to "cat" for a command that gets no pager. Each program's
// own variable is needed as well as PAGER, as its configuration file wins over PAGER.
var pagerVariables = []string{
	"PAGER", "AWS_PAGER", "BAT_PAGER", "DELTA_PAGER", "GH_PAGER", "GIT_PAGER", "GLAB_PAGER",
	"JJ_PAGER", "MANPAGER", "PERLDOC_PAGER", "PSQL_PAGER", "RI_PAGER", "SYSTEMD_PAGER",
}

var (
	// execOfProgram matches `exec zsh`, but not `exec >log`.
	execOfProgram = lazyregexp.New(`(?m)(^|[;&])\s*exec\s+[^\s<>&\d]`)
	// lastingCat matches `export PAGER=cat` and `set -x PAGER cat`, but not `PAGER=cat man ls`.
	lastingCat = lazyregexp.New(`(?m)\b(\w*PAGER)[= ]['"]?cat['"]?[ \t]*($|[;&])`)
)

// pagers returns the variables to set to "cat" while the command runs.
func (c Command) pagers() []string {
	replacesShell := execOfProgram.MatchString(c.Text) // nothing would restore them
	if !c.NoPager || replacesShell {
		return nil
	}
	return pagerVariables
}

// keptPagers returns those that the command itself sets to "cat". The shell sees
// any other new value by itself, and keeps it.
func (c Command) keptPagers() []string {
	var names []string
	for _, match := range lastingCat.Compiled().FindAllStringSubmatch(c.Text, -1) {
		if slices.Contains(c.pagers(), match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}
