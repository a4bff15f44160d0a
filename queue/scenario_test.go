package queue

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var rewrite = flag.Bool("rewrite", false, "write what the scenarios come to back into testdata")

// A scenario has an event on each line. The indented lines after it say what fired,
// and then the state, what the head waits for, and the rows.
func TestScenarios(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if got := play(string(want)); *rewrite {
				err = os.WriteFile(file, []byte(got), 0o600)
			} else if got != string(want) {
				err = fmt.Errorf("it comes to this; check it, and pass -rewrite if it is right:\n%s", got)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func play(scenario string) string {
	var out strings.Builder
	var p player
	for line := range strings.Lines(scenario) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(line, "    ") {
			continue
		}
		if out.WriteString(line); verb == "" || verb == "#" {
			continue
		}
		for _, e := range p.events(verb, rest) {
			if err := p.Step(e); err != nil {
				fmt.Fprintf(&out, "    refused: %v\n", err)
			}
		}
		for _, row := range p.Fired() {
			fmt.Fprintf(&out, "    fired %q\n", row.Line())
		}
		fmt.Fprintf(&out, "    %s, %s:", p.State(), p.Wait())
		for i, row := range p.Waiting() {
			var mark string
			if row.MaybeSent {
				mark = "maybe sent: "
			} else if i == 0 && p.lent {
				mark = "in the input: "
			}
			fmt.Fprintf(&out, " [%s%s]", mark, row.Line())
		}
		out.WriteString("\n")
	}
	return out.String()
}

type player struct{ *Queue }

func named[T interface {
	~uint8
	fmt.Stringer
}](name string) (value T) {
	for !strings.Contains(value.String(), name) {
		value++
	}
	return value
}

func (p *player) events(verb, rest string) []Event {
	first, second, _ := strings.Cut(rest, " ")
	n, _ := strconv.Atoi(first)
	row, ready := Typed(rest), Observe{Ready, Empty, true}
	if how, ok := map[string]How{"type": Plainly, "open": Deliberately, "now": Now}[verb]; ok {
		return []Event{Submit{row.Kind, row.Text, how}}
	}
	switch verb {
	case "new":
		p.Queue = New(Options{Word: Word, Manual: first == "manual"})
		return []Event{ready}
	case "agent":
		return []Event{Observe{named[Agent](first), named[Editor](cmp.Or(second, "empty")), true}}
	case "delivered":
		return []Event{Delivered(p.prompt.ID), Observe{Working, Empty, true}}
	case "turn":
		return []Event{named[TurnEnded](first), ready}
	case "command":
		status, _ := strconv.Atoi(second)
		return []Event{CommandEnded{named[Ending](first), Result{Status: status, Output: "out"}}, ShellTaken(false)}
	case "add":
		return []Event{Add{Rows: []Row{row}}}
	}
	return []Event{map[string]Event{
		"hold": Hold{}, "resume": Resume{}, "retry": Retry{}, "undo": Undo{}, "undelivered": Undelivered{}, "countdown": CountdownOver{},
		"send": SendNow(n), "delete": Delete(n), "edit": BeginEdit(n), "save": EndEdit{row.Kind, row.Text}, "resend": Vouch{Resend: true},
	}[verb]}
}
