package control

import (
	"errors"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// A peer is the process at the other end of a connection.
type peer struct{ user, process int }

func peerOf(conn *net.UnixConn) (p peer, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return p, err
	}
	failed := raw.Control(func(fd uintptr) { p, err = readPeer(int(fd)) })
	return p, errors.Join(failed, err)
}

// A Process is one that a client descends from.
type Process struct {
	ID, Session, parent int
	// Args and Env are empty if it is another user's.
	Args, Env []string
}

func ownLineage() map[int]bool {
	own := map[int]bool{0: true, 1: true}
	for id := os.Getpid(); !own[id]; {
		p, _ := readProcess(id) // its zero parent ends the walk
		own[id], id = true, p.parent
	}
	return own
}

// Descends reports whether this process descends from another.
func Descends(from int) bool { return ownLineage()[from] }

// Lineage returns a process and its ancestors, up to the first that this process is
// or descends from. It returns nothing if one of them cannot be seen.
func Lineage(id int) (lineage []Process) {
	for shared := ownLineage(); !shared[id] || lineage == nil; {
		p, err := readProcess(id)
		if err != nil {
			return nil // an ancestor has just gone, and took the trail with it
		}
		p.Session, _ = unix.Getsid(id)
		shared[id], lineage, id = true, append(lineage, p), p.parent
	}
	return lineage
}
