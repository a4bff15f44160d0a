package display

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lineup/wrap/screen"
)

// narrow does to the terminal's rows, which must be ASCII, what one of a style does.
func (m *terminal) narrow(cols int, style reflowStyle) {
	_, height := m.Size()
	if style == noReflow {
		m.Resize(cols, height)
		return
	}
	cursor := m.Cursor()
	var rows []string
	var cursorRow int
	for y := range height {
		if y == cursor.Y {
			cursorRow = len(rows)
		}
		text := m.Text(y)
		for len(text) > cols {
			rows = append(rows, text[:cols])
			text = text[cols:]
		}
		rows = append(rows, text)
	}
	if style == cursorFollowsText {
		cursorRow -= len(rows) - height // the rows that scroll away
	}
	m.Screen = screen.New(cols, height)
	m.write([]byte(strings.Join(rows, "\r\n")))
	m.write(fmt.Appendf(nil, csi+"%d;%dH", cursorRow+1, cursor.X+1))
}

func TestNarrowingLeavesNoCopyOfThePanel(t *testing.T) {
	const cols = 12
	for name, style := range map[string]reflowStyle{"tmux 3.3": cursorFollowsText, "kitty(0.26)": cursorMissesScrolling, "XTerm(379)": noReflow} {
		for _, caret := range []*Position{nil, {X: 2, Y: 1}} {
			t.Run(fmt.Sprintf("%s,caret=%t", name, caret != nil), func(t *testing.T) {
				r := newRig(t, name, "")
				output, words := lines("row", 9)
				r.play(r.agent, output+"editor\r\n"+strings.Repeat("=", testCols-1)+"\r"+csi+"A")
				r.Draw(Frame{Lines: []string{strings.Repeat("-", testCols-1), "a long input line"}, Caret: caret})
				r.settle()

				r.terminal.narrow(cols, style)
				r.Layout(cols, testRows, 2)
				r.draw(Frame{})
				r.expectTranscript(words + " editor " + strings.Repeat("=", cols) + " P0 P1")
				if row := r.terminal.Text(r.terminal.Cursor().Y); row != "editor" {
					t.Errorf("the cursor is on %q", row)
				}
			})
		}
	}
}

func TestAHiddenChildComesBackWholeAfterNarrowingAndWidening(t *testing.T) {
	r := newRig(t, "tmux", "")
	hidden := r.newHiddenChild()
	r.play(hidden, "a row to be kept\r\na row to be changed")
	hidden.Resize(8, r.childRows())
	hidden.Resize(5, r.childRows())
	r.play(hidden, "\rA")
	hidden.Resize(testCols, r.childRows())
	r.show(hidden)
	if got := r.terminal.rows(0, 2); !slices.Equal(got, []string{"a row to be kept", "A row"}) {
		t.Errorf("the rows are %q", got)
	}
}

func TestASwitchOfViewAfterNarrowingLeavesNoRowBehind(t *testing.T) {
	const cols = 12
	r := newRig(t, "tmux", "earlier\r\n")
	r.play(r.agent, "first-row-is-long\r\neditor")
	r.terminal.narrow(cols, cursorFollowsText)
	r.Layout(cols, testRows, 2)
	r.draw(Frame{})

	r.show(r.newHiddenChild())
	r.expectTranscript("earlier P0 P1")
	r.show(r.agent)
	r.expectTranscript("earlier first-row-is -long editor P0 P1")
}

func TestAHiddenChildIsReflowedIfTheTerminalReflows(t *testing.T) {
	const cols = 12
	for name, want := range map[string]string{"tmux": "first-row-is -long $ P0 P1", "XTerm(379)": "first-row-is $ P0 P1"} {
		r := newRig(t, name, "")
		hidden := r.newHiddenChild()
		r.play(hidden, "first-row-is-long\r\n$")
		r.terminal.narrow(cols, reflowStyleOf(name))
		r.Layout(cols, testRows, 2)
		r.Fit(hidden.Screen)
		r.show(hidden)
		r.expectTranscript(want)
	}
}

func TestAShorterKittyKeepsTheChildsRowsOnScreen(t *testing.T) {
	const lost = 3
	for _, caret := range []*Position{nil, {X: 1, Y: 1}} {
		r := newRig(t, "kitty(0.26)", "")
		r.play(r.agent, "reply\r\neditor\r\nfooter\r"+csi+"A")
		r.draw(Frame{Caret: caret})

		// It scrolls to keep its last row of text, which is the panel's.
		m := r.terminal
		row, col := m.Address()
		m.write(fmt.Appendf(nil, resetMargins+csi+"%dS"+csi+"%d;%dH", lost, min(row, testRows-lost), col))
		m.Resize(testCols, testRows-lost)
		r.Layout(testCols, testRows-lost, 2)
		r.draw(Frame{})

		r.expectTranscript("reply editor footer P0 P1")
		if m.scrollback != "" || m.Text(m.Cursor().Y) != "editor" {
			t.Errorf("the scrollback is %q, and the cursor is on %q", m.scrollback, m.Text(m.Cursor().Y))
		}
	}
}
