package display

import (
	"strings"
	"testing"
)

// runCommand settles the agent's rows above y, and puts a command's output after them.
func (r *rig) runCommand(y int, output string) {
	shell := r.newHiddenChild()
	r.agent.SettleAbove(y)
	r.show(shell)
	r.play(shell, output)
	shell.Settle()
	r.show(r.agent)
}

func TestOutputLandsBetweenTheTurnsOfAChildThatAddressesRows(t *testing.T) {
	eachTerminal(t, func(t *testing.T, r *rig) {
		r.play(r.agent, csi+"2Hone\r\nreply\r\neditor")
		r.runCommand(3, "$ ls\r\nfile\r\n")
		r.play(r.agent, csi+"4Htwo"+csi+"K\r\neditor")
		r.expectTranscript("earlier one reply $ ls file two editor P0 P1")
		if r.terminal.Text(2) != "file" {
			t.Errorf("the rows are %q", r.terminal.rows(0, testRows))
		}
	})
}

// The ways in which agents start their screen again.
var (
	eraseEachRow    = csi + "H" + strings.Repeat(csi+"2K"+csi+"B", testRows) + csi + "H"
	eraseEverything = csi + "H" + csi + "2J" + csi + "3J" + csi + "H"
)

func TestARedrawKeepsTheOutputOfCommandsAndRepeatsNothing(t *testing.T) {
	conversation, words := lines("row", 9)
	_, lastRows, _ := strings.Cut(conversation, "row5\r\n")
	for name, redraw := range map[string]string{
		"the last screenful":     eraseEachRow + lastRows + "editor",
		"the whole conversation": eraseEverything + conversation + "editor",
		"by number":              eraseEverything + conversation + csi + "4Heditor",
		"wrapped differently":    eraseEverything + strings.Replace(conversation, "row7\r\n", "row7 ", 1) + "editor",
	} {
		t.Run(name, func(t *testing.T) {
			eachTerminal(t, func(t *testing.T, r *rig) {
				r.agent.KeepBookmark()
				r.play(r.agent, conversation+"editor")
				r.runCommand(r.agent.Cursor().Y, "$ ls\r\n")

				r.ExpectRedraw(Redraw{Screen: r.agent.Screen})
				r.Layout(testCols, testRows, 4)
				r.draw(Frame{})
				r.play(r.agent, redraw)
				if !r.Redrawing(r.agent.Screen) {
					t.Fatal("the redraw was not caught")
				}
				r.show(r.agent)
				r.play(r.agent, "!")
				r.expectTranscript("earlier " + words + " $ ls editor! P0 P1 P2 P3")
			})
		})
	}
}

func TestARedrawBehindACommandRepeatsNothing(t *testing.T) {
	r := newRig(t, "tmux", "")
	r.agent.KeepBookmark()
	r.play(r.agent, "one\r\nreply\r\neditor")
	r.agent.SettleAbove(2)
	shell := r.newHiddenChild()
	r.show(shell)
	r.play(shell, "$ ls\r\n")
	shell.Settle()

	r.play(r.agent, eraseEachRow+"one\r\nreply\r\nnews\r\neditor")
	r.show(r.agent)
	r.expectTranscript("one reply $ ls news editor P0 P1")
}

func TestSeveralRedrawsBehindACommandRepeatNothing(t *testing.T) {
	r := newRig(t, "tmux", "")
	conversation, words := lines("row", 9)
	r.agent.KeepBookmark()
	r.play(r.agent, conversation+"editor")
	r.agent.SettleAbove(r.agent.Cursor().Y)
	r.show(r.newHiddenChild())

	for _, before := range []string{"row1\r\n", "row5\r\n"} { // the longer one scrolls
		_, lastRows, _ := strings.Cut(conversation, before)
		r.play(r.agent, eraseEachRow+lastRows+"editor")
	}
	r.show(r.agent)
	r.expectTranscript(words + " editor P0 P1")
}

func TestAFrameOnTheWrongRowsDoesNotEraseACommandsOutput(t *testing.T) {
	r := newRig(t, "tmux", "")
	r.agent.KeepBookmark()
	r.play(r.agent, csi+"Hone\r\ntwo\r\nthree\r\neditor")
	r.runCommand(3, "$ ls\r\nfile\r\n")
	r.ExpectRedraw(Redraw{Screen: r.agent.Screen})
	r.play(r.agent, csi+"2H"+csi+"Jeditor")
	r.show(r.agent)
	r.expectTranscript("one two three $ ls file editor P0 P1")
}

func TestARedrawOfOtherTextIsShownWhole(t *testing.T) {
	r := newRig(t, "tmux", "")
	r.agent.KeepBookmark()
	r.play(r.agent, "one\r\neditor")
	r.runCommand(1, "$ ls\r\n")
	r.ExpectRedraw(Redraw{Screen: r.agent.Screen})
	r.play(r.agent, eraseEverything+"other\r\neditor")
	r.show(r.agent)
	r.expectTranscript("one $ ls other editor P0 P1")
}

func TestARedrawThatMayEraseTheScrollbackDoes(t *testing.T) {
	eachTerminal(t, func(_ *testing.T, r *rig) {
		conversation, words := lines("row", 9)
		r.agent.KeepBookmark()
		r.play(r.agent, conversation+"editor")
		r.ExpectRedraw(Redraw{Screen: r.agent.Screen, MayEraseScrollback: true})
		r.play(r.agent, eraseEverything+conversation+"editor")
		r.expectTranscript(words + " editor P0 P1")
	})
}

func TestAChildKeepsTheBlankRowThatEndsItsFrame(t *testing.T) {
	const (
		frame      = "editor\r\nfooter\r\n" + csi + "2A"
		eraseFrame = csi + "2B" + csi + "A" + csi + "2K" + csi + "A" + csi + "2K"
	)
	conversation, words := lines("row", 9)

	t.Run("after a command", func(t *testing.T) {
		r := newRig(t, "tmux", "")
		r.play(r.agent, conversation+frame)
		r.runCommand(r.agent.Cursor().Y, "$ ls\r\nfile\r\n")
		r.play(r.agent, eraseFrame+frame)
		r.expectTranscript(words + " $ ls file editor footer P0 P1")
	})
	t.Run("after the panel grows", func(t *testing.T) {
		r := newRig(t, "tmux", "")
		r.play(r.agent, conversation+frame)
		r.Layout(testCols, testRows, 3)
		r.draw(Frame{})
		r.play(r.agent, eraseFrame+frame)
		r.expectTranscript(words + " editor footer P0 P1 P2")
	})
}
