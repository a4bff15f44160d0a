package display

import (
	"fmt"
	"slices"
	"strings"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

const (
	csi = "\x1b["

	testCols = 20
	testRows = 8
)

// A terminal is a shadow screen that also keeps a scrollback and answers queries.
type terminal struct {
	*screen.Screen
	name       string // its answer to XTVERSION, if any
	scanner    vt.Scanner
	scrollback string
	replies    []string

	// The faults of some real terminals.
	dropsRegionRows  bool // rows that leave a scroll region miss the scrollback
	wroteBelowRegion bool // text was written below the margins
}

func (m *terminal) write(p []byte) {
	m.scanner.Feed(p)
	for t := m.scanner.Next(); t != nil; t = m.scanner.Next() {
		_, bottom := m.Region()
		_, rows := m.Size()
		if t.Kind == vt.Text && m.Cursor().Y > bottom {
			m.wroteBelowRegion = true
		}

		if t.Kind == vt.CSI && t.Intermediate == '+' && t.Final == 'T' {
			m.unscroll(t.Param(0, 1))
		}
		if erases(t, screen.EraseScrollback) {
			m.scrollback = ""
		}

		m.Hide() // so that it keeps the rows that scroll away
		m.Apply(t)
		scrolled, _ := m.TakeBacklog()
		if bottom == rows-1 || !m.dropsRegionRows {
			m.scrollback += string(scrolled)
		}
		if reply := m.reply(t); reply != "" {
			m.replies = append(m.replies, reply)
		}
	}
}

// unscroll moves n rows from the scrollback to the top of the screen, as kitty does.
func (m *terminal) unscroll(n int) {
	kept := slices.Collect(strings.Lines(m.scrollback))
	back := kept[max(0, len(kept)-n):]
	m.scrollback = strings.Join(kept[:len(kept)-len(back)], "")

	row, col := m.Address()
	var scanner vt.Scanner
	scanner.Feed(fmt.Appendf(nil, csi+"%dT"+csi+"H%s"+csi+"%d;%dH", n, strings.Join(back, ""), row, col))
	for t := scanner.Next(); t != nil; t = scanner.Next() {
		m.Apply(t)
	}
}

func (m *terminal) reply(t *vt.Token) string {
	switch string(t.Raw) {
	case csi + "6n":
		row, col := m.Address()
		return fmt.Sprintf(csi+"%d;%dR", row, col)
	case csi + "?u":
		return fmt.Sprintf(csi+"?%du", m.KeyboardFlags())
	case csi + "14t":
		return csi + "4;160;200t"
	case "\x1b]11;?\a":
		return "\x1b]11;rgb:0/0/0\a"
	case requestName:
		if m.name != "" {
			return "\x1bP>|" + m.name + vt.ST
		}
	}
	return ""
}

// rows returns the screen's rows from first up to end, with their colours.
func (m *terminal) rows(first, end int) (rows []string) {
	for y := first; y < end; y++ {
		rows = append(rows, string(m.AppendRow(nil, y)))
	}
	return rows
}

// transcript returns the words in the scrollback and on the screen.
func (m *terminal) transcript() string {
	_, rows := m.Size()
	all := append([]string{m.scrollback}, m.rows(0, rows)...)
	return strings.Join(strings.Fields(strings.Join(all, " ")), " ")
}

// A child is a program's shadow, and what the program has been sent.
type child struct {
	*screen.Screen
	scanner vt.Scanner
	input   string
}

// failer is what the rig needs of testing.T and rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A rig is a Display between a terminal and its children.
type rig struct {
	*Display
	t        failer
	terminal *terminal
	children []*child
	agent    *child // the first
}

// terminalKinds names a terminal that is trusted to keep its scrollback, and one that is not.
var terminalKinds = []string{"XTerm(379)", "unknown"}

// newRig starts with a panel of two rows, on a terminal that already shows earlier.
func newRig(t failer, name, earlier string) *rig {
	r := &rig{t: t, terminal: &terminal{Screen: screen.New(testCols, testRows), name: name}}
	r.terminal.dropsRegionRows = name == "unknown"
	r.terminal.write([]byte(earlier))
	r.agent = &child{Screen: screen.New(testCols, testRows-2)}
	r.children = []*child{r.agent}
	r.Display = New(testCols, testRows, 2, r.agent.Screen, "", false)
	r.draw(Frame{})
	return r
}

func (r *rig) newHiddenChild() *child {
	c := &child{Screen: screen.New(r.cols, r.childRows())}
	c.Hide()
	r.children = append(r.children, c)
	return c
}

// panelLines returns P0, P1 and so on.
func (r *rig) panelLines() (lines []string) {
	for y := range r.height {
		lines = append(lines, fmt.Sprint("P", y))
	}
	return lines
}

func (r *rig) draw(f Frame) {
	f.Lines = r.panelLines()
	r.Draw(f)
	r.settle()
}

func (r *rig) openInput() { r.draw(Frame{Keyboard: true, Caret: &Position{X: 2, Y: 1}}) }

// output has a child write, and leaves the result in the Display. It returns how many
// tokens missed the fast path.
func (r *rig) output(c *child, text string) (tokens int) {
	c.scanner.Feed([]byte(text))
	for {
		c.scanner.Skip(r.Run(c.Screen, c.scanner.Rest()))
		t := c.scanner.Next()
		if t == nil {
			return tokens
		}
		tokens++
		c.input += r.Output(c.Screen, t, c.scanner.InString())
	}
}

// play has a child write, and returns what the terminal was sent.
func (r *rig) play(c *child, text string) string {
	r.output(c, text)
	return r.settle()
}

func (r *rig) show(c *child) {
	r.Show(c.Screen)
	r.settle()
}

// flush writes to the terminal, whose replies stay on their way.
func (r *rig) flush() string {
	out := r.Flush()
	r.terminal.write(out)
	return string(out)
}

// settle flushes and routes replies until there are no more.
func (r *rig) settle() (sent string) {
	for {
		sent += r.flush()
		replies := r.terminal.replies
		r.terminal.replies = nil
		if len(replies) == 0 {
			return sent
		}
		for _, reply := range replies {
			r.route(reply)
		}
	}
}

func (r *rig) route(reply string) {
	to, text := r.Reply(reply)
	for _, c := range r.children {
		if c.Screen == to {
			c.input += text
		}
	}
}

func (r *rig) expectPanel() {
	r.t.Helper()
	if got := r.terminal.rows(r.childRows(), r.rows); !slices.Equal(got, r.panelLines()) {
		r.t.Fatalf("the panel's rows are %q", got)
	}
}

func (r *rig) expectTranscript(want string) {
	r.t.Helper()
	if got := r.terminal.transcript(); got != want {
		r.t.Fatalf("the terminal has\n%s\nwant\n%s", got, want)
	}
}

// expectDefaults checks that the terminal is fit for the user's own shell.
func (r *rig) expectDefaults() {
	r.t.Helper()
	m := r.terminal
	top, bottom := m.Region()
	if top != 0 || bottom != r.rows-1 || m.Alternate() {
		r.t.Fatalf("the region is %d to %d, and alternate is %t", top, bottom, m.Alternate())
	}
	if m.Modes() != (screen.Modes{}) || m.KeyboardFlags() != 0 {
		r.t.Fatalf("the modes are %+v, and the keyboard flags %d", m.Modes(), m.KeyboardFlags())
	}
}

// lines returns n numbered lines of output, and the same as a transcript has them.
func lines(prefix string, n int) (output, words string) {
	for i := range n {
		output += fmt.Sprintf("%s%d\r\n", prefix, i)
	}
	return output, strings.Join(strings.Fields(output), " ")
}
