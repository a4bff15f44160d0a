//go:build linux

package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strings"

	"golang.org/x/term"
)

const (
	childVariable = "PTYBENCH_CHILD"
	cols, rows    = 120, 40
)

// The child's keys. A digit chooses a kind of flood, and a capital letter from A up
// sends 1, 2, 4... MiB of it.
const echoKey, quitKey = 'k', 'q'

func floodNames() []string { return []string{"plain MiB/s", "SGR MiB/s", "CJK MiB/s", "TUI MiB/s"} }

// flood returns a MiB of one kind of output.
func flood(kind byte) []byte {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(words string) string { return strings.Fields(words)[random.IntN(len(strings.Fields(words)))] }
	const words = "compile test ok FAIL cached wrap/session running 0.42s warning: unused"
	var out []byte
	for len(out) < 1<<20 {
		switch kind {
		case '0':
			for range 5 + random.IntN(9) {
				out = append(out, pick(words)+" "...)
			}
		case '1':
			for range 6 {
				out = fmt.Appendf(out, "\x1b[1;38;5;%dm%s\x1b[0m \x1b[38;2;%d;128;64m%.3s\x1b[m ", random.IntN(256), pick(words), random.IntN(256), pick(words))
			}
		case '2':
			for range 14 {
				out = append(out, pick("中文字 編集 안녕하 ビルド 🎉 ❌ 🧑‍🔬 a\u0308 go")+" "...)
			}
		case '3':
			out = append(out, "\x1b[?2026h"...)
			for y := range 32 {
				out = fmt.Appendf(out, "\x1b[%d;1H\x1b[2m│\x1b[0;3%dm %-40s\x1b[m%s\x1b[K", y+1, random.IntN(8), pick(words), strings.Repeat("─", random.IntN(20)))
			}
			out = append(out, "\x1b[?2026l"...)
		}
		out = append(out, "\r\n"...)
	}
	return out
}

// answer is the child's nth. It is one character, which no wrapper can draw in parts.
func answer(n int) string { return string(rune('α' + n%24)) }

func child() {
	write := func(p []byte) {
		if _, err := os.Stdout.Write(p); err != nil {
			log.Fatal(err)
		}
	}
	if _, err := term.MakeRaw(0); err != nil {
		log.Fatal(err)
	}
	var data []byte
	for n, key := 0, []byte{0}; key[0] != quitKey; n++ {
		write([]byte("\r" + answer(n)))
		if _, err := os.Stdin.Read(key); err != nil {
			return
		}
		switch k := key[0]; {
		case k >= '0' && k <= '3':
			data = flood(k)
		case k >= 'A' && k <= 'Z':
			for range 1 << (k - 'A') {
				write(data)
			}
		}
	}
}
