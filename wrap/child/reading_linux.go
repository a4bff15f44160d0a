package child

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"lineup/internal/lib/program"
)

// These limits bound the time that a probe takes. What lies beyond them is unknown.
const (
	maxThreads  = 256
	maxWatched  = 256  // descriptors in one select, poll or epoll
	maxSelected = 1024 // the highest descriptor in a select
)

// A readerProbe finds out from /proc whether anything is blocked reading a terminal.
type readerProbe struct {
	terminal string // its path, such as /dev/pts/3
	threads  sessionThreads
}

func newReaderProbe(session int, terminal string) readerProbe {
	return readerProbe{terminal: terminal, threads: newSessionThreads(session)}
}

// probe looks at every thread of the terminal's foreground process group.
func (p *readerProbe) probe(group int) program.Reading {
	p.threads.update()
	ids := p.threads.inGroup(group)
	if len(ids) == 0 {
		return program.ReadingUnknown
	}
	answer := program.NotReading
	if len(ids) > maxThreads {
		ids = ids[:maxThreads]
		answer = program.ReadingUnknown
	}
	for _, id := range ids {
		answer = combine(answer, thread{id: id, terminal: p.terminal}.reading())
		if answer == program.IsReading {
			break
		}
	}
	return answer
}

// relays reports whether sudo is in the foreground process group. It runs its command on a
// terminal of its own, and keeps this one raw whatever that command is doing.
func (p *readerProbe) relays(group int) bool {
	p.threads.update()
	ids := p.threads.inGroup(group)
	return slices.ContainsFunc(ids[:min(len(ids), maxThreads)], func(id int) bool {
		name, _ := readProcFile(procPath(id, "comm")) // one that has ended has none
		return name == "sudo\n"
	})
}

// combine returns the answer for two threads or descriptors together.
func combine(a, b program.Reading) program.Reading {
	switch {
	case a == program.IsReading || b == program.IsReading:
		return program.IsReading
	case a == program.NotReading && b == program.NotReading:
		return program.NotReading
	}
	return program.ReadingUnknown
}

// A thread is one that may be waiting for the terminal.
type thread struct {
	id       int
	terminal string
}

func (t thread) reading() program.Reading {
	text, err := readProcFile(procPath(t.id, "syscall"))
	if err != nil && t.hasEnded() {
		return program.NotReading
	}
	if err != nil {
		return program.ReadingUnknown // it may be setuid
	}
	call, blocked := parseSyscall(text)
	if !blocked {
		return program.NotReading
	}
	switch call.number {
	case unix.SYS_READ, unix.SYS_READV, unix.SYS_SPLICE:
		return t.readingFrom(int(call.args[0]))
	case unix.SYS_SENDFILE:
		return t.readingFrom(int(call.args[1]))
	case unix.SYS_PSELECT6, sysSelect:
		return t.selecting(int(call.args[0]), call.args[1])
	case unix.SYS_PPOLL, sysPoll:
		return t.polling(call.args[0], int(call.args[1]))
	case unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, sysEpollWait:
		return t.epolling(int(call.args[0]))
	case unix.SYS_IO_URING_ENTER, unix.SYS_RESTART_SYSCALL:
		return program.ReadingUnknown
	}
	return program.NotReading
}

// A systemCall is the call that a thread is blocked in.
type systemCall struct {
	number int
	args   [2]uint64
}

// parseSyscall reads /proc/ID/syscall. That holds a call's number and arguments,
// "running", or -1 for a thread that is blocked outside any call.
func parseSyscall(text string) (call systemCall, blocked bool) {
	_, err := fmt.Sscan(text, &call.number, &call.args[0], &call.args[1])
	return call, err == nil && call.number >= 0
}

// hasEnded reports whether the thread has gone, or is a zombie.
func (t thread) hasEnded() bool {
	stat, err := readProcFile(procPath(t.id, "stat"))
	if err != nil {
		return errors.Is(unix.Kill(t.id, 0), unix.ESRCH) // /proc may only be hiding it
	}
	afterName := stat[strings.LastIndexByte(stat, ')')+1:]
	return strings.HasPrefix(afterName, " Z")
}

// readingFrom says whether to wait for one of the thread's descriptors is to wait for
// the terminal.
func (t thread) readingFrom(fd int) program.Reading {
	target, err := os.Readlink(procPath(t.id, "fd/"+strconv.Itoa(fd)))
	switch {
	case err != nil, target == "anon_inode:[eventpoll]":
		return program.ReadingUnknown
	case target == t.terminal, target == "/dev/tty":
		return program.IsReading
	}
	return program.NotReading
}

// selecting looks at a select, whose set of descriptors to read is a bitmap.
func (t thread) selecting(count int, bitmapAddress uint64) program.Reading {
	if count <= 0 || bitmapAddress == 0 {
		return program.NotReading
	}
	if count > maxSelected {
		return program.ReadingUnknown
	}
	bitmap, err := t.readMemory(bitmapAddress, (count+7)/8)
	if err != nil {
		return program.ReadingUnknown
	}
	var watched []int
	for fd := range count {
		if bitmap[fd/8]&(1<<(fd%8)) != 0 {
			watched = append(watched, fd)
		}
	}
	return t.readingFromAny(watched)
}

// polling looks at a poll, whose descriptors are in an array.
func (t thread) polling(arrayAddress uint64, count int) program.Reading {
	if count <= 0 {
		return program.NotReading
	}
	if count > maxWatched {
		return program.ReadingUnknown
	}
	entries := make([]unix.PollFd, count)
	array, err := t.readMemory(arrayAddress, binary.Size(entries))
	if err != nil {
		return program.ReadingUnknown
	}
	_, _ = binary.Decode(array, binary.NativeEndian, entries) // the sizes match
	var watched []int
	for _, entry := range entries {
		if entry.Fd >= 0 && entry.Events&unix.POLLIN != 0 {
			watched = append(watched, int(entry.Fd))
		}
	}
	return t.readingFromAny(watched)
}

// epolling looks at an epoll, whose descriptors /proc lists.
func (t thread) epolling(epoll int) program.Reading {
	info, err := readProcFile(procPath(t.id, "fdinfo/"+strconv.Itoa(epoll)))
	if err != nil || strings.Count(info, "tfd:") > maxWatched {
		return program.ReadingUnknown
	}
	answer := program.NotReading
	for line := range strings.Lines(info) {
		var fd int
		var events uint32
		_, err := fmt.Sscanf(line, "tfd: %d events: %x", &fd, &events)
		if err != nil || events&unix.EPOLLIN == 0 {
			continue
		}
		reading := t.readingFrom(fd)
		// An edge-triggered descriptor stays registered while nothing waits for it.
		if reading == program.IsReading && events&unix.EPOLLET != 0 {
			reading = program.ReadingUnknown
		}
		answer = combine(answer, reading)
	}
	return answer
}

func (t thread) readingFromAny(fds []int) program.Reading {
	if len(fds) > maxWatched {
		return program.ReadingUnknown
	}
	answer := program.NotReading
	for _, fd := range fds {
		answer = combine(answer, t.readingFrom(fd))
	}
	return answer
}

// readMemory reads an argument of the thread's system call.
func (t thread) readMemory(address uint64, size int) ([]byte, error) {
	memory, err := os.Open(procPath(t.id, "mem"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = memory.Close() }() // it was only read
	data := make([]byte, size)
	_, err = memory.ReadAt(data, int64(address))
	return data, err
}
