package screen

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lineup/wrap/vt"
)

// floods returns 256 KiB of each of the usual kinds of heavy output.
func floods() map[string][]byte {
	rows := map[string]func(i int) string{
		"plain": func(i int) string {
			return strings.Repeat("compile ok ", 3+i%7) + "\r\n"
		},
		"SGR": func(i int) string {
			word := fmt.Sprintf("\x1b[1;38;5;%dmwarning\x1b[0m \x1b[38;2;%[1]d;128;64mok\x1b[m ", i%256)
			return strings.Repeat(word, 6) + "\r\n"
		},
		"CJK": func(i int) string {
			return strings.Repeat("中文字 안녕 🎉 🧑‍🔬 a\u0308 ", 2+i%3) + "\r\n"
		},
		"TUI": func(i int) string {
			return fmt.Sprintf("\x1b[%d;1H\x1b[2m│\x1b[0;3%dm %-40s\x1b[m%s\x1b[K", i%32+1, i%8, "running", strings.Repeat("─", i%20))
		},
	}
	all := map[string][]byte{}
	for name, row := range rows {
		for i := 0; len(all[name]) < 256<<10; i++ {
			all[name] = append(all[name], row(i)...)
		}
	}
	return all
}

// benchmarkFloods gives each flood to consume, in the pieces that a PTY yields.
func benchmarkFloods(b *testing.B, consume func(*Screen, *vt.Scanner)) {
	b.Helper()
	for name, flood := range floods() {
		b.Run(name, func(b *testing.B) {
			s := New(120, 40)
			var scanner vt.Scanner
			b.SetBytes(int64(len(flood)))
			for b.Loop() {
				for chunk := range slices.Chunk(flood, 4096) {
					scanner.Feed(chunk)
					consume(s, &scanner)
				}
			}
		})
	}
}

// BenchmarkRun measures the fast path, which a visible child's output takes.
func BenchmarkRun(b *testing.B) { benchmarkFloods(b, runUnlimited) }

// BenchmarkApply measures the scanner and the screen, a token at a time.
func BenchmarkApply(b *testing.B) { benchmarkFloods(b, applyAll) }

func runUnlimited(s *Screen, scanner *vt.Scanner) { runAll(s, scanner, NoLimit) }

func runAll(s *Screen, scanner *vt.Scanner, limit Limit) {
	for {
		scanner.Skip(s.Run(scanner.Rest(), limit))
		t := scanner.Next()
		if t == nil {
			return
		}
		s.Apply(t)
	}
}

func applyAll(s *Screen, scanner *vt.Scanner) {
	for t := scanner.Next(); t != nil; t = scanner.Next() {
		s.Apply(t)
	}
}
