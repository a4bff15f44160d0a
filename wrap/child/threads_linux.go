package child

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// maxNewIDs is how many new thread IDs are tried one by one. Beyond that, it is
	// cheaper to list /proc.
	maxNewIDs = 2048
	// recheckedIDs is how many of the newest IDs are tried again next time. An ID is
	// handed out a moment before its thread can be found.
	recheckedIDs = 64
)

// A sessionThreads tracks the threads of one session without listing every process
// each time. Linux hands out IDs in order, so a thread is either known already or has
// an ID that was handed out since the last look.
type sessionThreads struct {
	session int
	known   []int
	lastID  int // the newest ID at the last look
}

func newSessionThreads(session int) sessionThreads {
	return sessionThreads{session: session, known: []int{session}, lastID: session}
}

// update finds the threads that have started, and forgets those that have ended.
func (s *sessionThreads) update() {
	lastID := lastThreadID()
	wrappedAround := lastID < s.lastID
	if lastID == 0 || wrappedAround || lastID-s.lastID > maxNewIDs {
		s.known = s.listAll()
	} else {
		for id := max(1, s.lastID-recheckedIDs); id <= lastID; id++ {
			s.known = append(s.known, id)
		}
	}
	s.lastID = lastID
	s.known = slices.DeleteFunc(s.known, func(id int) bool { return !s.includes(id) })
	slices.Sort(s.known)
	s.known = slices.Compact(s.known)
}

// inGroup returns the known threads of one process group.
func (s *sessionThreads) inGroup(group int) []int {
	var threads []int
	for _, id := range s.known {
		if itsGroup, err := unix.Getpgid(id); err == nil && itsGroup == group {
			threads = append(threads, id)
		}
	}
	return threads
}

func (s *sessionThreads) includes(id int) bool {
	session, err := unix.Getsid(id)
	return err == nil && session == s.session
}

func (s *sessionThreads) listAll() []int {
	var threads []int
	for _, process := range numberedEntries("/proc") {
		if s.includes(process) {
			threads = append(threads, numberedEntries(procPath(process, "task"))...)
		}
	}
	return threads
}

// lastThreadID returns the ID that the system handed out last, or zero.
func lastThreadID() int {
	text, _ := readProcFile("/proc/loadavg") // such as "0.73 0.40 0.24 1/120 17822"
	last := text[strings.LastIndexByte(text, ' ')+1:]
	id, _ := strconv.Atoi(strings.TrimSpace(last))
	return id
}

// numberedEntries returns the names in a directory that are numbers.
func numberedEntries(dir string) []int {
	entries, _ := os.ReadDir(dir) // a process that has ended has none
	var numbers []int
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func procPath(thread int, name string) string {
	return "/proc/" + strconv.Itoa(thread) + "/" + name
}

// readProcFile reads a small file in a few system calls. os.ReadFile would also try to
// add it to Go's poller, which doubles the cost.
func readProcFile(path string) (string, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = unix.Close(fd) }() // it was only read
	var text strings.Builder
	var buf [1024]byte
	for {
		n, err := unix.Read(fd, buf[:])
		if n <= 0 {
			return text.String(), err
		}
		text.Write(buf[:n])
	}
}
