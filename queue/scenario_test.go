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

	"lineup/queue/outcome"
	"lineup/queue/row"
)

var rewrite = flag.Bool("rewrite", false, "write what the scenarios come to back into testdata")

// A scenario has an event on each line. The indented lines after it say what fired, and
// then the state, what the head waits for, the rows, and how many have failed.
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
			got := play(string(want))
			if *rewrite {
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

type player struct {
	*Queue
	out strings.Builder
}

func play(scenario string) string {
	var p player
	for line := range strings.Lines(scenario) {
		if strings.HasPrefix(line, "    ") {
			continue
		}
		p.out.WriteString(line)
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verb == "" || verb == "#" {
			continue
		}
		for _, e := range p.events(verb, rest) {
			p.step(e)
		}
		p.describe()
	}
	return p.out.String()
}

// step plays the store too, which saves at once.
func (p *player) step(e Event) {
	work, err := p.Step(e)
	if err != nil {
		fmt.Fprintf(&p.out, "    refused: %v\n", err)
	}
	for _, r := range work.Send {
		fmt.Fprintf(&p.out, "    fired %q\n", r.Line())
	}
	if p.view.Saving() {
		p.step(Saved{})
	}
}

func (p *player) describe() {
	fmt.Fprintf(&p.out, "    %s, %s:", p.view.State, p.view.Wait)
	for i, r := range p.Waiting() {
		mark := ""
		if r.MaybeSent {
			mark = "maybe sent: "
		} else if i == 0 && p.view.Offered {
			mark = "in the input: "
		}
		fmt.Fprintf(&p.out, " [%s%s]", mark, r.Line())
	}
	if failed := p.view.Results.InBatch; failed > 0 {
		fmt.Fprintf(&p.out, " (%d failed)", failed)
	}
	p.out.WriteString("\n")
}

// named returns the first value of an enum whose name holds a word.
func named[T interface {
	~uint8
	fmt.Stringer
}](word string) T {
	for value := T(0); value < 100; value++ {
		if strings.Contains(value.String(), word) {
			return value
		}
	}
	panic("nothing is called " + word)
}

func (p *player) events(verb, rest string) []Event {
	first, second, _ := strings.Cut(rest, " ")
	number, _ := strconv.Atoi(first)
	id := row.ID(number)
	typed := row.Typed(rest)
	ready := Observe{Ready, Empty}
	switch verb {
	case "new":
		p.Queue = New(Options{Syntax: row.Default(), Manual: first == "manual"})
		return []Event{ready, InputFree(true)}
	case "agent":
		return []Event{Observe{named[Agent](first), named[Editor](cmp.Or(second, "empty"))}}
	case "delivered":
		return []Event{Delivered(p.view.Delivery.Row.ID), Observe{Working, Empty}}
	case "late":
		return []Event{Delivered(p.view.Head.ID), Observe{Working, Empty}}
	case "turn":
		return []Event{named[TurnEnded](first), ready}
	case "command":
		return []Event{commandEnd(first, second), ShellFree}
	case "plan":
		typed.Planned = true
		return []Event{Add{Rows: []row.Row{typed}}}
	case "reconnect":
		rows := p.Waiting()
		p.Queue = New(p.options)
		return []Event{ready, Restore{Rows: rows}}
	}
	return []Event{map[string]Event{
		"type":        Submit{Row: typed},
		"open":        Submit{Row: typed, How: Deliberately},
		"now":         Submit{Row: typed, How: Now},
		"add":         Add{Rows: []row.Row{typed}},
		"hold":        Hold{},
		"resume":      Resume{Retry: first == "--retry", Skip: first == "--skip", Resend: first == "--resend"},
		"retry":       Retry{},
		"undo":        Undo{},
		"undelivered": Undelivered{},
		"countdown":   CountdownOver{},
		"cut":         CutOff{},
		"seen":        Acknowledge{},
		"send":        SendNow(id),
		"delete":      Delete{id},
		"edit":        BeginEdit(id),
		"save":        EndEdit{typed.Kind, typed.Text},
	}[verb]}
}

func commandEnd(how, status string) CommandEnded {
	ended := CommandEnded{Output: "out"}
	ended.Status, _ = strconv.Atoi(status)
	if how == "bad-cd" {
		ended.How = outcome.Finished
		ended.FailedCD = true
	} else {
		ended.How = named[outcome.Kind](how)
	}
	return ended
}
