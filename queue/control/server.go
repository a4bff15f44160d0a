package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"lineup/queue/api"
)

const (
	// maxRequest has room for the largest plan, as JSON.
	maxRequest = 64 << 20
	// closeWait is how long the last responses have to go out.
	closeWait = 200 * time.Millisecond
)

// A Handler answers a request from a process on a channel, which it closes after
// the last response. gone is called once the connection has ended.
type Handler func(request api.Request, process int) (responses <-chan api.Response, gone func())

// A Server is the listening end of one lineup's socket.
type Server struct {
	listener *net.UnixListener
	serving  sync.RWMutex // read-locked for each client
}

// Listen opens the socket of a process.
func (d Dir) Listen(process int) (*Server, error) {
	if err := errors.Join(os.MkdirAll(string(d), 0o700), d.check()); err != nil {
		return nil, err
	}
	_ = os.Remove(d.socket(process)) // any that is there was a dead process's
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: d.socket(process), Net: "unix"})
	if err != nil {
		return nil, err
	}
	return &Server{listener: listener}, os.Chmod(d.socket(process), 0o600)
}

// Close removes the socket.
func (s *Server) Close() {
	_ = s.listener.Close() // clients clear a socket that is left
	idle := make(chan struct{})
	go func() {
		s.serving.Lock()
		defer s.serving.Unlock()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(closeWait):
	}
}

// Serve answers requests until Close.
func (s *Server) Serve(handle Handler) {
	for {
		conn, err := s.listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // out of descriptors, until some are closed
		default:
			go s.serve(conn, handle)
		}
	}
}

// serve reports no error of the connection's: the client sees those itself.
func (s *Server) serve(conn *net.UnixConn, handle Handler) {
	s.serving.RLock()
	defer s.serving.RUnlock()
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(timeout))
	peer, err := peerOf(conn)
	if err != nil || peer.user != os.Getuid() {
		return
	}
	var request api.Request
	encoder := json.NewEncoder(conn)
	if err := json.NewDecoder(io.LimitReader(conn, maxRequest)).Decode(&request); err != nil {
		_ = encoder.Encode(api.Response{Error: fmt.Sprintf("cannot read the request, which may be at most 64 MiB: %v", err)})
		return
	}
	responses, gone := handle(request, peer.process)
	defer gone()
	hungUp := make(chan struct{})
	_ = conn.SetDeadline(time.Time{})
	go func() {
		_, _ = io.CopyN(io.Discard, conn, 2) // more than the request's newline
		close(hungUp)
	}()
	for {
		select {
		case response, open := <-responses:
			if !open || conn.SetWriteDeadline(time.Now().Add(timeout)) != nil || encoder.Encode(response) != nil {
				return
			}
		case <-hungUp:
			return
		}
	}
}
