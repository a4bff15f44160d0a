package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"lineup/queue/api"
)

// maxRequest has room for the largest plan, as JSON.
const maxRequest = 64 << 20

// serve answers one client. It reports no error of the connection's, because the
// client sees those itself.
func serve(conn *net.UnixConn, handle Handler) {
	defer func() { _ = conn.Close() }()
	peer, err := peerOf(conn)
	if err != nil || peer.user != os.Getuid() {
		return
	}
	request, err := readRequest(conn)
	if err != nil {
		message := fmt.Sprintf("cannot read the request, which may be at most %d MiB: %v", maxRequest>>20, err)
		_ = writeResponse(conn, api.Response{Error: message})
		return
	}
	// A client that gave up while lineup was suspended has told its user that it failed.
	if hasHungUp(conn) {
		return
	}
	responses, gone := handle(request, peer.process)
	defer gone()
	forward(conn, responses)
}

func readRequest(conn *net.UnixConn) (api.Request, error) {
	err := conn.SetReadDeadline(time.Now().Add(timeout))
	if err != nil {
		return api.Request{}, err
	}
	request, err := decodeRequest(json.NewDecoder(io.LimitReader(conn, maxRequest)))
	if err != nil {
		return request, err
	}
	return request, conn.SetReadDeadline(time.Time{})
}

func writeResponse(conn *net.UnixConn, response api.Response) error {
	err := conn.SetWriteDeadline(time.Now().Add(timeout))
	if err != nil {
		return err
	}
	return json.NewEncoder(conn).Encode(response)
}

// forward sends responses until the last, or until the client hangs up.
func forward(conn *net.UnixConn, responses <-chan api.Response) {
	hungUp := make(chan struct{})
	go func() {
		_, _ = io.CopyN(io.Discard, conn, 2) // at most the request's newline is unread
		close(hungUp)
	}()
	for {
		select {
		case response, open := <-responses:
			if !open {
				return
			}
			err := writeResponse(conn, response)
			if err != nil {
				return
			}
		case <-hungUp:
			return
		}
	}
}

// hasHungUp reports, without waiting, whether the client has closed its end.
func hasHungUp(conn *net.UnixConn) bool {
	var events int16
	err := withDescriptor(conn, func(fd int) error {
		fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		for {
			_, err := unix.Poll(fds, 0)
			if !errors.Is(err, unix.EINTR) {
				events = fds[0].Revents
				return err
			}
		}
	})
	return err == nil && events&unix.POLLHUP != 0
}
