package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

const maxRequest = 64 << 10

// A Server is the listening end of one lineup's socket.
type Server struct {
	id       ID
	listener *net.UnixListener
}

// Listen opens the socket for id.
func (d Dir) Listen(id ID) (*Server, error) {
	if err := errors.Join(os.MkdirAll(string(d), 0o700), d.check()); err != nil {
		return nil, err
	}
	_ = os.Remove(d.socket(id)) // any that is there was a dead process's
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: d.socket(id), Net: "unix"})
	if err != nil {
		return nil, err
	}
	return &Server{id, listener}, os.Chmod(d.socket(id), 0o600)
}

// ID returns the name that clients know this server by.
func (s *Server) ID() ID { return s.id }

// Close removes the socket.
func (s *Server) Close() { _ = s.listener.Close() } // clients clear a socket that is left

// Serve answers requests until Close.
func (s *Server) Serve(answer func(Request) Response) {
	for {
		conn, err := s.listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // out of descriptors, until some are closed
		default:
			go serve(conn, answer)
		}
	}
}

// serve reports no error of the connection's: the client sees those itself.
func serve(conn *net.UnixConn, answer func(Request) Response) {
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(timeout))
	if peer, err := peerOf(conn); err != nil || peer.user != os.Getuid() {
		return
	}
	var request Request
	var response Response
	if err := json.NewDecoder(io.LimitReader(conn, maxRequest)).Decode(&request); err != nil {
		response.Error = fmt.Sprintf("cannot read the request: %v", err)
	} else {
		response = answer(request)
	}
	_ = json.NewEncoder(conn).Encode(response)
}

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
