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
func (d Dir) Dial(to api.ID, request api.Request) (*Call, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	conn, err := net.DialTimeout("unix", d.socket(to.Process), timeout)
	if err != nil {
		return nil, err
	}
	request.To = to.Number
	if err := errors.Join(conn.SetDeadline(time.Now().Add(timeout)), json.NewEncoder(conn).Encode(request)); err != nil {
		return nil, errors.Join(fmt.Errorf("lineup %s does not take the request: %w", to, err), conn.Close())
	}
	return &Call{conn, json.NewDecoder(conn), to}, nil
}

// Next waits for a response: the first for a few seconds, the others for ever. An
// error of lineup's comes with the response that holds it.
func (c *Call) Next() (response api.Response, err error) {
	switch err := c.decoder.Decode(&response); {
	case errors.Is(err, io.EOF):
		return response, fmt.Errorf("lineup %s has exited", c.to)
	case err != nil:
		return response, fmt.Errorf("lineup %s does not answer, and may be suspended: %w", c.to, err)
	case response.Error != "":
		return response, errors.New(response.Error)
	}
	return response, c.conn.SetDeadline(time.Time{})
}

// Close ends the request.
func (c *Call) Close() { _ = c.conn.Close() } // all that was wanted has been read

// Ask sends a request that has one response.
func (d Dir) Ask(to api.ID, request api.Request) (api.Response, error) {
	call, err := d.Dial(to, request)
	if err != nil {
		return api.Response{}, err
	}
	defer call.Close()
	return call.Next()
}
