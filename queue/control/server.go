package control

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"sync"
	"time"

	"lineup/queue/api"
)

const (
	// closeWait is how long the last responses have to go out.
	closeWait = 200 * time.Millisecond
	// retryWait lets whatever removes a socket, or holds all descriptors, finish.
	retryWait = 100 * time.Millisecond
)

// A Handler answers a request from a process on a channel, which it closes after
// the last response. gone is called once the connection has ended.
type Handler func(request api.Request, process int) (responses <-chan api.Response, gone func())

// A Server is the listening end of one lineup's sockets. It makes a socket again if
// something, such as a cleaner of /tmp, removes it.
type Server struct {
	dirs     Dirs
	process  int
	accepted chan *net.UnixConn
	closed   chan struct{}
	serving  sync.RWMutex // read-locked for each client

	mu        sync.Mutex
	listeners map[Dir]*net.UnixListener
}

// Listen opens a process's socket in each directory. It fails only if none can be used.
func (dirs Dirs) Listen(process int) (*Server, error) {
	s := &Server{
		dirs:      dirs,
		process:   process,
		accepted:  make(chan *net.UnixConn),
		closed:    make(chan struct{}),
		listeners: map[Dir]*net.UnixListener{},
	}
	err := s.openMissing()
	if len(s.listeners) == 0 {
		return nil, err
	}
	return s, nil
}

// Dirs returns the directories in which the server listens.
func (s *Server) Dirs() Dirs {
	s.mu.Lock()
	defer s.mu.Unlock()
	var open Dirs
	for _, dir := range s.dirs {
		if s.listeners[dir] != nil {
			open = append(open, dir)
		}
	}
	return open
}

// Serve answers requests until Close.
func (s *Server) Serve(handle Handler) {
	go s.keepSockets()
	for {
		select {
		case conn := <-s.accepted:
			go func() {
				s.serving.RLock()
				defer s.serving.RUnlock()
				serve(conn, handle)
			}()
		case <-s.closed:
			return
		}
	}
}

// Close removes the sockets, and waits briefly for the last responses to go out.
func (s *Server) Close() {
	s.closeListeners()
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

func (s *Server) closeListeners() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isClosed() {
		return
	}
	close(s.closed)
	for _, listener := range s.listeners {
		_ = listener.Close() // clients remove a socket that is left
	}
}

func (s *Server) isClosed() bool {
	select {
	case <-s.closed:
		return true
	default:
		return false
	}
}

// keepSockets sleeps until a file is removed from one of the directories, so that an
// idle lineup never wakes. Close removes the sockets, which ends the last sleep.
func (s *Server) keepSockets() {
	watcher, err := newWatcher()
	if err != nil {
		return // the sockets still work until they are removed
	}
	defer watcher.close()
	for {
		// Watch first, so that no removal is missed, and again for a directory made since.
		watcher.watch(s.Dirs())
		_ = s.openMissing() // a directory that cannot be used is done without
		watcher.watch(s.Dirs())
		if s.isClosed() {
			return
		}
		err := watcher.wait()
		if err != nil {
			return
		}
		time.Sleep(retryWait)
	}
}

// openMissing listens in each directory where the server has no socket.
func (s *Server) openMissing() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isClosed() {
		return net.ErrClosed
	}
	var failures []error
	for _, dir := range s.dirs {
		if s.hasSocket(dir) {
			continue
		}
		failures = append(failures, s.open(dir))
	}
	return errors.Join(failures...)
}

func (s *Server) hasSocket(dir Dir) bool {
	_, err := os.Lstat(dir.socket(s.process))
	return err == nil && s.listeners[dir] != nil
}

func (s *Server) open(dir Dir) error {
	old := s.listeners[dir]
	if old != nil {
		_ = old.Close() // its socket has gone
		delete(s.listeners, dir)
	}
	listener, err := dir.listen(s.process)
	if err != nil {
		return err
	}
	s.listeners[dir] = listener
	go s.accept(listener)
	return nil
}

func (d Dir) listen(process int) (*net.UnixListener, error) {
	err := os.Mkdir(string(d), 0o700)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	err = d.check()
	if err != nil {
		return nil, err
	}
	path := d.socket(process)
	_ = os.Remove(path) // any that is there was a dead process's
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	err = os.Chmod(path, 0o600)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// accept passes connections to Serve until the listener is closed.
func (s *Server) accept(listener *net.UnixListener) {
	for {
		conn, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(retryWait)
			continue
		}
		select {
		case s.accepted <- conn:
		case <-s.closed:
			_ = conn.Close() // the client then says that lineup has exited
		}
	}
}
