package display

import (
	"strings"
	"testing"

	"lineup/wrap/screen"
)

// eachTerminal runs a test on a terminal of each kind, which already shows a line.
func eachTerminal(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Helper()
	for _, name := range terminalKinds {
		t.Run(name, func(t *testing.T) { test(t, newRig(t, name, "earlier\r\n")) })
	}
}

func TestThePanelChangesHeightWithNothingLostOrDoubled(t *testing.T) {
	eachTerminal(t, func(t *testing.T, r *rig) {
		output, words := lines("row", 9)
		r.play(r.agent, output+"editor\r\nfooter"+csi+"A")
		for _, height := range []int{4, 1, 0, 3} {
			r.Layout(testCols, testRows, height)
			r.draw(Frame{})
			r.expectPanel()
			r.expectTranscript(strings.TrimSpace("earlier " + words + " editor footer " + strings.Join(r.panelLines(), " ")))
			if y := r.terminal.Cursor().Y; r.terminal.Text(y) != "editor" || r.agent.Cursor().Y != y {
				t.Fatalf("height %d: the cursor is on row %d, and the shadow's on %d", height, y, r.agent.Cursor().Y)
			}
		}
	})
}

func TestTheWindowChangesSizeWhileTheInputIsOpen(t *testing.T) {
	eachTerminal(t, func(_ *testing.T, r *rig) {
		r.play(r.agent, "one\r\ntwo")
		r.openInput()
		r.terminal.Resize(testCols+5, testRows+4)
		r.Layout(testCols+5, testRows+4, 2)
		r.openInput()
		r.play(r.agent, "more")
		r.expectPanel()
		r.expectTranscript("earlier one twomore P0 P1")
	})
}

func TestAFinishedBlockStaysAndTheAgentComesBackBelowIt(t *testing.T) {
	eachTerminal(t, func(_ *testing.T, r *rig) {
		shell := r.newHiddenChild()
		r.play(r.agent, "agent\r\n")
		r.show(shell)
		r.play(shell, "block\r\n")
		shell.Settle()
		r.play(shell, "prompt")
		r.expectTranscript("earlier block prompt P0 P1")

		output, words := lines("hidden", 20)
		r.play(r.agent, output)
		r.expectTranscript("earlier block prompt P0 P1")
		r.show(r.agent)
		r.expectTranscript("earlier block agent " + words + " P0 P1")
	})
}

func TestAChildThatAddressesRowsComesBackOnThem(t *testing.T) {
	eachTerminal(t, func(t *testing.T, r *rig) {
		shell := r.newHiddenChild()
		r.play(r.agent, csi+"4Hfourth")
		r.show(shell)
		r.play(shell, "a\r\nb\r\n")
		shell.Settle()
		r.show(r.agent)
		r.expectTranscript("earlier a b fourth P0 P1")
		if r.terminal.Text(3) != "fourth" {
			t.Errorf("the rows are %q", r.terminal.rows(0, testRows))
		}
	})
}

func TestModesAndTheAlternateScreenFollowTheView(t *testing.T) {
	r := newRig(t, "XTerm", "")
	r.play(r.agent, csi+"?1049;1002;1004;2048h"+csi+">7u"+csi+">4;2m"+csi+"5 qfull")
	r.show(r.newHiddenChild())
	if m := r.terminal; m.Modes() != (screen.Modes{}) || m.KeyboardFlags() != 0 || m.Alternate() {
		t.Errorf("the next child has modes %+v and flags %d", m.Modes(), m.KeyboardFlags())
	}
	r.show(r.agent)
	if m := r.terminal; m.Modes() != r.agent.Modes() || m.KeyboardFlags() != 7 || !m.Alternate() {
		t.Errorf("the agent has modes %+v and flags %d", m.Modes(), m.KeyboardFlags())
	}
	r.expectTranscript("full P0 P1")
}

func TestThePanelsModesLastAsLongAsItsFrame(t *testing.T) {
	r := newRig(t, "XTerm", "")
	r.play(r.agent, csi+"?25l"+csi+"?1002;1016h")
	r.draw(Frame{Keyboard: true, Mouse: true, Caret: &Position{X: 3, Y: 1}})
	modes := r.terminal.Modes()
	for mode, want := range map[screen.Mode]bool{
		screen.BracketedPaste: true, screen.CursorVisible: true, screen.MouseMotion: true, screen.MouseSGR: true, screen.MousePixels: false,
	} {
		if modes.On(mode) != want {
			t.Errorf("mode %d is %t", mode, !want)
		}
	}
	if cursor := r.terminal.Cursor(); cursor.X != 3 || cursor.Y != testRows-1 {
		t.Errorf("the caret is at %d,%d", cursor.X, cursor.Y)
	}
	r.draw(Frame{})
	if r.terminal.Modes() != r.agent.Modes() {
		t.Errorf("the modes are %+v, want %+v", r.terminal.Modes(), r.agent.Modes())
	}
}

func TestSuspendAndCloseLeaveTheTerminalInOrder(t *testing.T) {
	eachTerminal(t, func(_ *testing.T, r *rig) {
		r.play(r.agent, "agent"+csi+"?1004h")
		r.openInput()
		r.Suspend()
		r.settle()
		r.expectDefaults()
		r.expectTranscript("earlier")

		r.terminal.write([]byte("fg\r\n"))
		r.Resume(testCols, testRows, 2)
		r.show(r.agent)
		r.expectTranscript("earlier fg agent P0 P1")

		r.Close()
		r.settle()
		r.expectDefaults()
		r.terminal.write([]byte("prompt"))
		r.expectTranscript("earlier fg agent prompt")
	})
}
