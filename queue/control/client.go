package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"lineup/queue/api"
)

// A Call is a request whose responses are still coming.
type Call struct {
	conn    net.Conn
	decoder *json.Decoder
	to      api.ID
}

// Dial sends a request to a conversation.
func (dirs Dirs) Dial(to api.ID, request api.Request) (*Call, error) {
	conn, err := dirs.connect(to.Process)
	if err != nil {
		return nil, fmt.Errorf("cannot reach lineup %s: %w", to, err)
	}
	call := &Call{conn: conn, decoder: json.NewDecoder(conn), to: to}
	request.To = to.Number
	err = call.send(request)
	if err != nil {
		call.Close()
		return nil, fmt.Errorf("cannot send the request to lineup %s: %w", to, err)
	}
	return call, nil
}

// Ask sends a request that has one response.
func (dirs Dirs) Ask(to api.ID, request api.Request) (api.Response, error) {
	call, err := dirs.Dial(to, request)
	if err != nil {
		return api.Response{}, err
	}
	defer call.Close()
	return call.Next()
}

// connect uses the first of a process's sockets that accepts.
func (dirs Dirs) connect(process int) (net.Conn, error) {
	var failures []error
	for _, dir := range dirs {
		conn, err := dir.connect(process)
		if err == nil {
			return conn, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

func (d Dir) connect(process int) (net.Conn, error) {
	err := d.check()
	if err != nil {
		return nil, err
	}
	return net.DialTimeout("unix", d.socket(process), timeout)
}

func (c *Call) send(request api.Request) error {
	err := c.conn.SetDeadline(time.Now().Add(timeout))
	if err != nil {
		return err
	}
	return json.NewEncoder(c.conn).Encode(request)
}

// Next waits for a response: a few seconds for the first, and without limit for the
// others. If the response holds an error, Next returns both.
func (c *Call) Next() (api.Response, error) {
	var response api.Response
	err := c.decoder.Decode(&response)
	switch {
	case errors.Is(err, io.EOF):
		return response, fmt.Errorf("lineup %s has exited", c.to)
	case err != nil:
		return response, fmt.Errorf("lineup %s is not answering, and may be suspended: %w", c.to, err)
	case response.Error != "":
		return response, errors.New(response.Error)
	}
	return response, c.conn.SetDeadline(time.Time{})
}

// Close ends the request. If lineup has not read it yet, it is dropped.
func (c *Call) Close() {
	_ = c.conn.Close() // all that was wanted has been read
}
