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

	cols = 120
	rows = 40
)

// The child's keys.
const (
	echoKey  = 'k'
	quitKey  = 'q'
	kindKey  = '0' // plus an index into floods: prepare that flood
	floodKey = 'A' // plus n: send 2ⁿ MiB of it
)

// A flood is a kind of heavy output.
type flood struct {
	measure    string
	appendLine func(out []byte, random *rand.Rand) []byte
}

var floods = []flood{
	{"plain MiB/s", appendPlain},
	{"SGR MiB/s", appendColoured},
	{"CJK MiB/s", appendCJK},
	{"TUI MiB/s", appendFrame},
}

// mebibyte returns a MiB of the flood, the same every time.
func (f flood) mebibyte() (out []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	for len(out) < 1<<20 {
		out = f.appendLine(out, random)
		out = append(out, "\r\n"...)
	}
	return out
}

var (
	words    = strings.Fields("compile test ok FAIL cached wrap/session running 0.42s warning: unused")
	cjkWords = strings.Fields("中文字 編集 안녕하 ビルド 🎉 ❌ 🧑‍🔬 a\u0308 go")
)

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

func appendPlain(out []byte, random *rand.Rand) []byte {
	for range 5 + random.IntN(9) {
		out = append(out, pick(random, words)+" "...)
	}
	return out
}

func appendColoured(out []byte, random *rand.Rand) []byte {
	for range 6 {
		out = fmt.Appendf(out, "\x1b[1;38;5;%dm%s\x1b[0m ", random.IntN(256), pick(random, words))
		out = fmt.Appendf(out, "\x1b[38;2;%d;128;64m%.3s\x1b[m ", random.IntN(256), pick(random, words))
	}
	return out
}

func appendCJK(out []byte, random *rand.Rand) []byte {
	for range 14 {
		out = append(out, pick(random, cjkWords)+" "...)
	}
	return out
}

// appendFrame appends one frame of a full-screen program.
func appendFrame(out []byte, random *rand.Rand) []byte {
	out = append(out, "\x1b[?2026h"...)
	for y := range 32 {
		out = fmt.Appendf(out, "\x1b[%d;1H\x1b[2m│", y+1)
		out = fmt.Appendf(out, "\x1b[0;3%dm %-40s\x1b[m", random.IntN(8), pick(random, words))
		out = append(out, strings.Repeat("─", random.IntN(20))+"\x1b[K"...)
	}
	return append(out, "\x1b[?2026l"...)
}

// answer returns what the child writes after its nth key. It is one character, which no
// wrapper can draw in parts.
func answer(n int) string { return string(rune('α' + n%24)) }

// runChild is the program that the wrappers run.
func runChild() {
	if _, err := term.MakeRaw(0); err != nil {
		log.Fatal(err)
	}
	var prepared []byte
	input := make([]byte, 1)
	for n := 0; ; n++ {
		mustWrite([]byte("\r" + answer(n)))
		if _, err := os.Stdin.Read(input); err != nil {
			return
		}
		switch key := int(input[0]); {
		case key == quitKey:
			return
		case key >= kindKey && key < kindKey+len(floods):
			prepared = floods[key-kindKey].mebibyte()
		case key >= floodKey && key <= 'Z':
			for range 1 << (key - floodKey) {
				mustWrite(prepared)
			}
		}
	}
}

func mustWrite(p []byte) {
	if _, err := os.Stdout.Write(p); err != nil {
		log.Fatal(err)
	}
}
