package control

import (
	"errors"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// A peer is the process at the other end of a connection.
type peer struct{ user, process int }

func peerOf(conn *net.UnixConn) (peer, error) {
	var p peer
	err := withDescriptor(conn, func(fd int) (err error) {
		p, err = readPeer(fd)
		return err
	})
	return p, err
}

func withDescriptor(conn *net.UnixConn, use func(fd int) error) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	err = raw.Control(func(fd uintptr) { useErr = use(int(fd)) })
	return errors.Join(err, useErr)
}

// A Process is one that a client descends from.
type Process struct {
	ID, Session, parent int
	// Args and Env are empty if it is another user's.
	Args, Env []string
}

// ownLineage returns the IDs of this process and its ancestors.
func ownLineage() map[int]bool {
	own := map[int]bool{0: true, 1: true}
	for id := os.Getpid(); !own[id]; {
		own[id] = true
		p, _ := readProcess(id) // on failure, the parent is 0 and ends the walk
		id = p.parent
	}
	return own
}

// Descends reports whether this process descends from another.
func Descends(from int) bool { return ownLineage()[from] }

// Lineage returns a process and its ancestors, up to the first that this process is
// or descends from. It returns nothing if one of them has exited meanwhile.
func Lineage(id int) []Process {
	var lineage []Process
	seen := ownLineage()
	for {
		p, err := readProcess(id)
		if err != nil {
			return nil
		}
		p.Session, _ = unix.Getsid(id) // a failure matches no session
		lineage = append(lineage, p)
		seen[id] = true
		id = p.parent
		if seen[id] {
			return lineage
		}
	}
}
