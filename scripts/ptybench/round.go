//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// The measures, besides the floods.
const (
	echo, start         = "echo µs", "start ms"
	memory, memoryAfter = "memory MiB", "memory after the soak MiB"
	wakeUps             = "idle wake-ups/s"
)

// A terminal is the master of the wrapper's PTY. It says that it is an xterm.
type terminal struct {
	fd      int
	answers int
	buf     []byte
	err     error
}

// read reads until it has seen want, or for as long as limit. Unless it is timing a
// flood, it answers queries.
func (t *terminal) read(want string, limit time.Duration, answering bool) bool {
	for end, kept := time.Now().Add(limit), 0; time.Now().Before(end); {
		if ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(t.fd), Events: unix.POLLIN}}, int(time.Until(end).Milliseconds())+1); ready < 1 {
			continue
		}
		n, _ := unix.Read(t.fd, t.buf[kept:])
		if n < 1 {
			return false
		}
		got := t.buf[:kept+n]
		for _, q := range [][2]string{{"\x1b[>q", "\x1bP>|XTerm(379)\x1b\\"}, {"\x1b[>0q", "\x1bP>|XTerm(379)\x1b\\"}, {"\x1b[6n", "\x1b[1;1R"}, {"\x1b[c", "\x1b[?62;22c"}} {
			if answering && bytes.Contains(got, []byte(q[0])) {
				_, _ = unix.Write(t.fd, []byte(q[1]))
			}
		}
		if want != "" && bytes.Contains(got, []byte(want)) {
			return true
		}
		kept = copy(t.buf, got[len(got)-1:])
	}
	return false
}

// press returns the seconds that the child's answer to a key takes.
func (t *terminal) press(key byte) float64 {
	t.answers++
	began := time.Now()
	if _, err := unix.Write(t.fd, []byte{key}); t.err == nil && (err != nil || !t.read(answer(t.answers), 10*time.Minute, false)) {
		t.err = fmt.Errorf("no answer to %q", key)
	}
	return time.Since(began).Seconds()
}

// flood returns the MiB a second at which about so many arrive.
func (t *terminal) flood(kind, mib int) float64 {
	power := bits.Len(uint(mib)) - 1
	t.press('0' + byte(kind))
	return float64(int(1)<<power) / t.press('A'+byte(power))
}

func (p plan) round(command string, s samples) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command("sh", "-c", "exec "+strings.ReplaceAll(command, "{}", self))
	cmd.Env = append(os.Environ(), childVariable+"=1", "TERM=xterm-256color", "LANG=C.UTF-8", "SHELL=/bin/sh")
	began := time.Now()
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: cols, Rows: rows})
	if err != nil {
		return err
	}
	t := &terminal{fd: int(master.Fd()), buf: make([]byte, 64<<10)}
	defer t.end(master)
	if !t.read(answer(0), 20*time.Second, true) {
		return errors.New("the child did not appear")
	}
	s.add(start, time.Since(began).Seconds()*1e3)
	t.read("", 300*time.Millisecond, true)
	for range p.keys {
		s.add(echo, t.press(echoKey)*1e6)
		t.read("", time.Millisecond, false)
	}
	for kind, name := range floodNames() {
		s.add(name, t.flood(kind, p.mib))
	}
	t.read("", time.Second/2, true)
	_, before := usage(self)
	t.read("", time.Second, true)
	resident, after := usage(self)
	s.add(wakeUps, after-before)
	if s.add(memory, resident); p.soak > 0 {
		for kind := range floodNames() {
			t.flood(kind, p.soak/len(floodNames()))
		}
		resident, _ = usage(self)
		s.add(memoryAfter, resident)
	}
	return t.err
}

func (t *terminal) end(master *os.File) {
	_, _ = master.Write([]byte{quitKey})
	t.read("", time.Second, false)
	for _, id := range descendants(os.Getpid()) {
		_ = unix.Kill(id, unix.SIGKILL) // it may just have ended
	}
	_ = master.Close()
	for err := error(nil); !errors.Is(err, unix.ECHILD); {
		_, err = unix.Wait4(-1, nil, 0, nil)
	}
}

// numbers returns the numbers in the files that match a pattern.
func numbers(pattern string) (all []int) {
	files, _ := filepath.Glob(pattern)
	for _, file := range files {
		text, _ := os.ReadFile(file) // its process may just have ended
		for word := range strings.FieldsSeq(string(text)) {
			n, _ := strconv.Atoi(word)
			all = append(all, n)
		}
	}
	return all
}

func descendants(id int) (all []int) {
	for _, child := range numbers(fmt.Sprintf("/proc/%d/task/*/children", id)) {
		all = append(append(all, child), descendants(child)...)
	}
	return all
}

// usage returns the wrapper's resident MiB, and how often its threads have run.
func usage(child string) (resident, runs float64) {
	for _, id := range descendants(os.Getpid()) {
		pages := numbers(fmt.Sprintf("/proc/%d/statm", id))
		if exe, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", id)); err != nil || exe == child || len(pages) < 2 {
			continue
		}
		resident += float64(pages[1]*os.Getpagesize()) / (1 << 20)
		for i, n := range numbers(fmt.Sprintf("/proc/%d/task/*/schedstat", id)) {
			if i%3 == 2 {
				runs += float64(n)
			}
		}
	}
	return resident, runs
}
