package display

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
	"lineup/wrap/screen"
)

// hazards is output that would reach the panel if it were passed on, and some that is harmless.
// Terminals differ on whether erasing, scrolling or changing screens cancels a pending
// wrap, so a move does that first.
var hazards = []string{
	"text", "日本語", strings.Repeat("#", testCols), strings.Repeat("#", 3*testCols+1), "x" + csi + "50b",
	"\r", "\n", "\r\n\r\n\r\n", "\x1bD", "\x1bE", "\x1bM", "\r" + csi + "2S", "\r" + csi + "2T", csi + "2L", csi + "2M",
	csi + "H", csi + "6;3H", csi + "99;5H", csi + "99d", csi + "99e", csi + "99B", csi + "99E", csi + "2A",
	csi + "D" + csi + "J", csi + "D" + csi + "1J", "\r" + csi + "2J", "\r" + csi + "K", "\x1bc", csi + "!p",
	csi + "2;4r", csi + "3r", csi + "2;99r", csi + "r",
	"\x1b7", "\x1b8", csi + "s", csi + "u", csi + "?1048h", csi + "?1048l",
	"\r" + csi + "?1049h", csi + "?1049l", csi + "31m", csi + "m", csi + "4h", csi + "4l", "\x1b(0", "\x1b(B",
}

func TestAChildDrawsAsOnATerminalOfItsOwn(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		r := newRig(t, rapid.SampledFrom(terminalKinds).Draw(t, "terminal"), "")
		bare := &terminal{Screen: screen.New(testCols, r.childRows())}
		write := rapid.SliceOfN(rapid.SampledFrom(hazards), 1, 4)
		for _, pieces := range rapid.SliceOfN(write, 1, 8).Draw(t, "writes") {
			if rapid.Bool().Draw(t, "input open") {
				r.openInput()
			}
			output := strings.Join(pieces, "")
			r.play(r.agent, output)
			bare.write([]byte(output))
			r.draw(Frame{})

			r.expectPanel()
			got := r.terminal.rows(0, r.childRows())
			want := bare.rows(0, r.childRows())
			if !slices.EqualFunc(got, want, sameRow) {
				t.Fatalf("the rows are %q, want %q", got, want)
			}
			cursor := r.terminal.Cursor()
			if cursor.X != bare.Cursor().X || cursor.Y != bare.Cursor().Y {
				t.Fatalf("the cursor is %+v, want %+v", cursor, bare.Cursor())
			}
		}
	})
}

func sameRow(a, b string) bool { return strings.TrimRight(a, " ") == strings.TrimRight(b, " ") }

func TestOrdinaryOutputPassesUnchanged(t *testing.T) {
	const output = "plain " + csi + "1;31mred" + csi + "m\r\n" + csi + "2;3H日本" + csi + "K\x1b]2;title\a" + csi + "?25l"
	r := newRig(t, "XTerm", "")
	sent := r.play(r.agent, output)
	if sent != output {
		t.Errorf("the terminal got %q", sent)
	}
}

func TestRowsThatScrollAwayReachTheScrollback(t *testing.T) {
	for _, name := range terminalKinds {
		r := newRig(t, name, "earlier\r\n")
		output, words := lines("row", 30)
		long := strings.Repeat("x", 10*testCols)
		r.play(r.agent, output+long)
		all := r.terminal.transcript()
		if !strings.HasPrefix(all, "earlier "+words+" x") || strings.Count(all, "x") != len(long) || strings.Count(all, "P0") != 1 {
			t.Errorf("%s: the terminal has %s", name, all)
		}
	}
}

func TestAnUnknownTerminalKeepsTheScrollbackThatAKnownOneDoes(t *testing.T) {
	pieces := []string{
		"text", "日本語", strings.Repeat("#", 2*testCols+1), "\r", "\n", "\r\nrow\r\nrow\r\n", "\r\n" + csi + "1mbold" + csi + "m\r\n",
		csi + "Htop" + csi + "K", csi + "6Hlast" + csi + "K", csi + "6H", "\r" + csi + "44m\r\nshaded\r\n\r\n" + csi + "m",
	}
	proptest.Check(t, func(t *rapid.T) {
		known := newRig(t, "XTerm", "")
		unknown := newRig(t, "unknown", "")
		output := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 30).Draw(t, "output"), "")
		for _, chunk := range proptest.Split(t, output) {
			known.play(known.agent, chunk)
			unknown.play(unknown.agent, chunk)
		}
		unknown.expectTranscript(known.terminal.transcript())
	})
}

func TestAFloodIsNotReadTokenByTokenOnAnyTerminal(t *testing.T) {
	scrolling, _ := lines("row", 100)
	redrawing := strings.Repeat(csi+"Htop"+csi+"K"+csi+"6Hlast"+csi+"K", 100)
	for _, name := range terminalKinds {
		for _, flood := range []string{scrolling, redrawing} {
			r := newRig(t, name, "")
			tokens := r.output(r.agent, flood)
			if tokens > 2 {
				t.Errorf("%s: %.20q took %d tokens", name, flood, tokens)
			}
		}
	}
}

func TestDistrustOutweighsTheTerminalsName(t *testing.T) {
	r := newRig(t, "XTerm", "")
	r.terminal.dropsRegionRows = true
	r.Display = New(testCols, testRows, 2, r.agent.Screen, "", true)
	r.draw(Frame{})
	output, words := lines("row", 30)
	r.play(r.agent, output)
	r.expectTranscript(words + " P0 P1")
}

func TestAnUnknownTerminalGetsNoTextBelowItsMargins(t *testing.T) {
	r := newRig(t, "unknown", "")
	output, _ := lines("row", 30)
	r.play(r.agent, output+csi+"2;4r"+csi+"J")
	r.openInput()
	r.expectPanel()
	if r.terminal.wroteBelowRegion {
		t.Error("the panel was painted with the margins set")
	}
	if top, bottom := r.terminal.Region(); top != 1 || bottom != 3 {
		t.Errorf("the child's region has become %d to %d", top, bottom)
	}
}

func TestNothingCutsIntoALongString(t *testing.T) {
	r := newRig(t, "XTerm", "")
	hidden := r.newHiddenChild()
	body := "\x1b]52;c;" + strings.Repeat("A", 40_000)
	sent := r.play(r.agent, body)
	if !r.Busy() {
		t.Fatal("the display is not busy")
	}
	r.Draw(Frame{Lines: []string{"new", "panel"}})
	r.Tell("\x1b]9;notice\a")
	sent += r.play(hidden, "\a")
	sent += r.play(r.agent, "\a")

	rest, whole := strings.CutPrefix(sent, body+"\a")
	if !whole || !strings.Contains(rest, "notice") {
		t.Errorf("the terminal got …%q", sent[len(sent)-100:])
	}
	r.expectTranscript("new panel")
}
