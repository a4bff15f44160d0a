package pane

import (
	"slices"
	"strings"
	"testing"

	"lineup/internal/lib/deadline"
	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/vt"
)

// A rig is a set whose output nobody sees.
type rig struct {
	*Set
	clock deadline.Clock
	out   effect.List
}

func newRig(link *Link) *rig {
	r := &rig{}
	r.Set = NewSet(Options{Link: link, Nonce: "n", Cols: 40, Rows: 10}, &r.clock, &r.out)
	return r
}

func (r *rig) start() (*Pane, *recorder) {
	p := r.New()
	owner := &recorder{}
	p.Start(effect.Agent, owner, func(string) program.Program { return program.Program{Args: []string{"child"}} })
	return p, owner
}

// write has a pane's child write, and returns what it is sent in answer.
func (r *rig) write(p *Pane, output string) string {
	r.out.Take()
	r.Output(p.ID(), []byte(output))
	var sent strings.Builder
	for _, action := range r.out.Take() {
		if send, ok := action.(effect.Send); ok && send.To == p.ID() {
			sent.WriteString(send.Bytes)
		}
	}
	return sent.String()
}

// A recorder is an owner that lets everything through.
type recorder struct{ exits []int }

func (*recorder) Token(*vt.Token) bool { return true }
func (*recorder) Muted() bool          { return false }
func (*recorder) Plain([]byte)         {}
func (*recorder) Drew()                {}
func (o *recorder) Exited(status int)  { o.exits = append(o.exits, status) }

func TestAChildThatNoTerminalHearsIsAnswered(t *testing.T) {
	for query, want := range map[string]string{
		"ab\x1b[6n":               "\x1b[1;3R",
		"\x1b[5n":                 "\x1b[0n",
		"\x1b[18t":                "\x1b[8;10;40t",
		"\x1b[c":                  "\x1b[?62;22c",
		"\x1b[?2004h\x1b[?2004$p": "\x1b[?2004;1$y",
		"\x1b]11;?\a":             "",
		"\x1b[?u":                 "",
	} {
		r := newRig(nil)
		p, _ := r.start()
		if got := r.write(p, query); got != want {
			t.Errorf("%q got %q, want %q", query, got, want)
		}
	}
}

func TestASequenceMayBeSplitBetweenReads(t *testing.T) {
	r := newRig(nil)
	p, _ := r.start()
	for _, b := range []byte("one\x1b[2;3H日本") {
		r.Output(p.ID(), []byte{b})
	}
	if got := []string{p.Screen.Text(0), p.Screen.Text(1)}; !slices.Equal(got, []string{"one", "  日本"}) {
		t.Errorf("the screen has %q", got)
	}
}

func TestAChildThatWasHungUpIsHeardNoMore(t *testing.T) {
	r := newRig(nil)
	p, owner := r.start()
	id := p.ID()
	p.HangUp()
	r.Output(id, []byte("late"))
	r.Exited(id, 1)
	if p.Screen.Text(0) != "" || owner.exits != nil {
		t.Errorf("the screen has %q, and the owner heard of exits %v", p.Screen.Text(0), owner.exits)
	}
}

func TestAHelperGivesItsLinesAndStatus(t *testing.T) {
	r := newRig(nil)
	var lines []string
	status := 0
	p := r.RunHelper(program.Program{Args: []string{"helper"}}, func(printed []string, ended int) {
		lines = printed
		status = ended
	})
	r.write(p, "\x1b[1mone\x1b[m\r\ntwo\r\n")
	r.Exited(p.ID(), 3)
	if !slices.Equal(lines, []string{"one", "two"}) || status != 3 {
		t.Errorf("got %q and status %d", lines, status)
	}
}

func TestAnExitOverALinkIsTheChildsOnlyAfterItsGoodbye(t *testing.T) {
	mark := func(text string) string { return "\x1b]" + program.MarkCommand + ";" + text + "\a" }
	boot := mark("boot;42;/bin/bash")
	cases := []struct {
		name   string
		output string
		lost   bool
	}{
		{"the login fails", "Permission denied", false},
		{"the child exits", boot + mark("bye;n"), false},
		{"the link drops", boot, true},
		{"a goodbye lacks the nonce", boot + mark("bye;other"), true},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(&Link{Name: "box", First: []string{"ssh"}, Later: []string{"ssh"}})
			p, owner := r.start()
			other, _ := r.start()
			r.write(p, c.output)
			r.Exited(p.ID(), 255)
			if r.LinkLost() != c.lost || other.Running() == c.lost {
				t.Errorf("the link is lost: %t; the other child runs: %t", r.LinkLost(), other.Running())
			}
			if told := len(owner.exits) > 0; told == c.lost {
				t.Errorf("the owner heard of exits %v", owner.exits)
			}
		})
	}
}
