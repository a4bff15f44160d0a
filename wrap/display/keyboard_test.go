package display

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
	"lineup/wrap/screen"
)

func TestExtendedKeysAreBorrowedUntilTheTerminalConfirmsTheirReturn(t *testing.T) {
	r := newRig(t, "XTerm", "")
	r.openInput()
	if !r.BorrowsKeys() || r.terminal.KeyboardFlags() != kittyFlags {
		t.Fatalf("with the input open, the flags are %d", r.terminal.KeyboardFlags())
	}
	r.Draw(Frame{})
	r.flush()
	if r.terminal.ExtendedKeys() {
		t.Fatal("the terminal still sends extended keys")
	}
	if !r.BorrowsKeys() {
		t.Fatal("a key that was already on its way would reach the child as it came")
	}
	r.settle()
	if r.BorrowsKeys() || r.agent.input != "" {
		t.Fatalf("borrowing is %t, and the child got %q", r.BorrowsKeys(), r.agent.input)
	}
}

func TestAChildNeverNoticesThatKeysAreBorrowed(t *testing.T) {
	outputs := rapid.SampledFrom([]string{
		csi + ">1u", csi + ">0u", csi + "<u", csi + "<9u", csi + "=2;2u", csi + "=0u", csi + ">4;2m", csi + ">4m", csi + ">4n",
		csi + "?1049h", csi + "?1049l", "\x1bc", csi + "!p", "text\r\n",
	})
	proptest.Check(t, func(t *rapid.T) {
		r := newRig(t, rapid.SampledFrom(terminalKinds).Draw(t, "terminal"), "")
		r.newHiddenChild()
		anyChild := rapid.SampledFrom([]int{0, 1})
		visible := r.agent
		t.Repeat(map[string]func(*rapid.T){
			"open":  func(*rapid.T) { r.openInput() },
			"close": func(*rapid.T) { r.draw(Frame{}) },
			"write": func(t *rapid.T) { r.play(r.children[anyChild.Draw(t, "child")], outputs.Draw(t, "output")) },
			"show": func(t *rapid.T) {
				visible = r.children[anyChild.Draw(t, "child")]
				r.show(visible)
			},
			"suspend": func(*rapid.T) {
				r.Suspend()
				r.settle()
				r.expectDefaults()
				r.show(visible)
			},
			"query": func(t *rapid.T) {
				visible.input = ""
				r.play(visible, csi+"?u")
				if want := fmt.Sprintf(csi+"?%du", visible.KeyboardFlags()); visible.input != want {
					t.Fatalf("the child was told %q, want %q", visible.input, want)
				}
			},
			"": func(*rapid.T) { r.expectKeys(visible) },
		})
		r.Close()
		r.settle()
		r.expectDefaults()
	})
}

// expectKeys checks that the terminal has either lineup's request or exactly the child's settings.
func (r *rig) expectKeys(visible *child) {
	r.t.Helper()
	borrows := r.frame.Keyboard && !visible.ExtendedKeys()
	want := &terminal{Screen: screen.New(testCols, testRows)}
	want.write(screen.Modes{}.AppendChange(nil, r.wantedModes()))
	wantFlags := visible.KeyboardFlags()
	if borrows {
		want.write([]byte(csi + ">4;1m"))
		wantFlags = kittyFlags
	}
	m := r.terminal
	if r.BorrowsKeys() != borrows || m.KeyboardFlags() != wantFlags || m.Modes() != want.Modes() {
		r.t.Fatalf("borrowing %t, flags %d, modes %+v; want %t, %d, %+v",
			r.BorrowsKeys(), m.KeyboardFlags(), m.Modes(), borrows, wantFlags, want.Modes())
	}
}
