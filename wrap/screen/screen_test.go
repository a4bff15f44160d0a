package screen

import (
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
	"lineup/wrap/vt"
)

func (s *Screen) write(output string) *Screen {
	var scanner vt.Scanner
	scanner.Feed([]byte(output))
	applyAll(s, &scanner)
	return s
}

// FuzzScreen checks that any output leaves a screen which paints back as itself.
func FuzzScreen(f *testing.F) {
	f.Add("a\x1b[31;44m日本語é\x1b[K\r\n\x1b[2;4r\x1b[?6h\x1b[9L\x1b[65535b\x1b[65535@", uint8(9), uint8(4))
	f.Add("\x1b[?1049h\x1b(0lqk\x1b]8;;x\a👩‍💻\x1b[4h\t\x1b[65535I\x1b7\x1b8", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, output string, width, height uint8) {
		cols := int(width%40) + 1
		rows := int(height%10) + 1
		s := New(12, 5).write(output)
		s.Reflow(cols, rows, Quirks{CutsCursorLine: height%2 == 0, WrapsShading: height%3 == 0})
		s.write(output)
		if c := s.Cursor(); c.X < 0 || c.X >= cols || c.Y < 0 || c.Y >= rows {
			t.Fatalf("the cursor is at %d,%d", c.X, c.Y)
		}
		again := New(cols, rows).write(string(s.AppendEnter(s.AppendMain(nil))))
		if strings.ContainsFunc(output, func(r rune) bool { return r > '~' }) {
			return // characters that join up may do so with other neighbours the second time
		}
		for y := range rows {
			if y >= s.GivenRows() && again.Text(y) != s.Text(y) {
				t.Fatalf("row %d is %q, and paints as %q", y, s.Text(y), again.Text(y))
			}
		}
	})
}

func TestNothingRepeatsOrJoinsAcrossAControlOrAnAddress(t *testing.T) {
	for output, want := range map[string]string{"a\x1b[2b": "aaa", "ab\r\x1b[3b": "ab", "ab\x1b[H\x1b[3b": "ab", "a\u200d\r日": "日"} {
		if got := New(9, 2).write(output).Text(0); got != want {
			t.Errorf("%q gives %q", output, got)
		}
	}
}

func TestEndlessOutputTakesBoundedMemory(t *testing.T) {
	endless := func(start, body string) func(int) string {
		return func(i int) string {
			if i == 0 {
				return start
			}
			return strings.Repeat(body, 2048)
		}
	}
	for name, piece := range map[string]func(int) string{
		"OSC":       endless("\x1b]0;", "xx"),
		"parameter": endless("\x1b[", "9;"),
		"rows":      func(int) string { return strings.Repeat("a hidden row\r\n", 300) },
		"links":     func(i int) string { return "\x1b]8;;" + strings.Repeat(string(rune(0x4e00+i)), 600) + "\ax" },
		"accents":   func(int) string { return strings.Repeat("\u0301", 2048) },
	} {
		heap := func() int64 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return int64(stats.HeapAlloc)
		}
		before := heap()
		s := New(80, 24)
		var scanner vt.Scanner
		s.Hide()
		for i := range 4096 {
			scanner.Feed([]byte(piece(i)))
			applyAll(s, &scanner)
		}
		if grown := heap() - before; grown > 2<<20 {
			t.Errorf("%s: %d bytes", name, grown)
		}
		runtime.KeepAlive(s)
		runtime.KeepAlive(&scanner)
	}
}

func TestRunDoesWhatApplyDoes(t *testing.T) {
	pieces := []string{
		"word ", "m", "\x1b[1mm", "\r\n0123456789\x1b[32m0123456789012", "日本語のテキスト", "👩‍💻", "e\u0301", "❤\ufe0f", "\u0301", "\r", "\r\n", "\r\n", "\r\n\x1b[1ma\x1b[0m\x1b[4mb\r", "\n", "\t", "\x1b[31;44m", "\x1b[m", "\x1b[K", "\x1b[1K",
		"\x1b[2;5H", "\x1b[9;1H", "\x1b[A", "\x1b[3C", "\x1b[2L", "\x1b[2b", "\x1b[2;3r", "\x1b[r", "\x1b(0", "\x1b(B", "\x1b[?1049h", "\x1b[?1049l", "\x1b[4h",
		"\x1b[Hdrawn\x1b[K", "\x1b[2H\x1b[2m│\x1b[0;45m 日本\x1b[K", "\x1b[3;1H───────────\x1b[m\x1b[K", "\x1b[H", "\x1b[2H", "\x1b[2;24H日", "🏻", "\x1b[?6h",
		"\r\r\n", "\u200d", "\x1b[0m", "éééééééééééé", "🎉🎉🎉🎉🎉🎉", "\r\n\x1b[38;5;9mred\x1b[0m and \x1b[1mbold", "\x1b[2H\x1b[K", "\x1b]8;;link\a",
	}
	proptest.Check(t, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "output"), "")
		slow := New(24, 4)
		fast := New(24, 4)
		if rapid.IntRange(0, 3).Draw(t, "hidden") == 0 {
			slow.Hide()
			fast.Hide()
		}
		slow.write(output)
		var scanner vt.Scanner
		limit := rapid.SampledFrom([]Limit{NoLimit, NoScrolling, RowIndependent}).Draw(t, "limit")
		for _, chunk := range proptest.Split(t, output) {
			scanner.Feed([]byte(chunk))
			runAll(fast, &scanner, limit)
		}
		paint := func(s *Screen) string {
			out, _ := s.TakeBacklog()
			out = s.AppendMainHere(out, 0)
			out = s.AppendEnter(out)
			out = s.AppendPosition(out)
			return string(s.AppendStyle(out))
		}
		want := paint(slow)
		got := paint(fast)
		if got != want {
			t.Fatalf("%q, want %q", got, want)
		}
	})
}
