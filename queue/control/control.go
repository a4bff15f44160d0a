// Package control is the socket between a running lineup and its subcommands.
// A client connects, writes one Request as JSON and reads one Response.
//
// Each lineup has a socket named for its process ID, in a directory that only
// its user can enter. The server also checks who is at the other end.
package control

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"lineup/queue"
)

// EnvID is the variable that tells a lineup's children which one they are in.
const EnvID = "LINEUP_ID"

// timeout bounds a whole exchange.
const timeout = 10 * time.Second

// An ID names a running lineup.
type ID int

func (id ID) String() string { return strconv.Itoa(int(id)) }

// Process returns the ID of the lineup's process.
func (id ID) Process() int { return int(id) }

// An Op is what a request asks for.
type Op string

// The operations.
const (
	Show Op = "status"
	List Op = "ls"
)

// A Request is what a subcommand sends.
type Request struct {
	Op Op `json:"op"`
}

// A Response is the answer to a Request.
type Response struct {
	Error  string      `json:"error,omitempty"`
	Status Status      `json:"status"`
	Rows   []queue.Row `json:"rows,omitzero"`
}

// Status is what `lineup status --json` prints.
type Status struct {
	ID        ID          `json:"id"`
	Agent     string      `json:"agent"`
	Dir       string      `json:"dir"`
	State     queue.State `json:"state"`
	Reason    string      `json:"reason"`
	Queued    int         `json:"queued"`
	AutoQueue bool        `json:"auto_queue"`
	Offered   *queue.Row  `json:"offered"`
	Running   *queue.Row  `json:"running"`
}

// A Dir is the directory of one user's sockets.
type Dir string

// DefaultDir returns where the sockets are.
func DefaultDir() Dir {
	if runtime := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(runtime) {
		return Dir(filepath.Join(runtime, "lineup"))
	}
	return Dir(filepath.Join(os.TempDir(), fmt.Sprintf("lineup-%d", os.Getuid())))
}

func (d Dir) socket(id ID) string { return filepath.Join(string(d), id.String()) }

// check refuses a directory that someone else could have made or can enter.
func (d Dir) check() error {
	info, err := os.Lstat(string(d))
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Getuid() || info.Mode()&(os.ModeType|0o077) != os.ModeDir {
		return fmt.Errorf("%s is not a directory that only you can enter: remove it, or set XDG_RUNTIME_DIR", d)
	}
	return nil
}
