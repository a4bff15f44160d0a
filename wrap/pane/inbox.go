package pane

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/vt"
)

// inboxScript reads a line with a name and two sizes, then that file in base64, and so on.
// Its terminal is raw, so that no line is too long and nothing is echoed. It counts the
// bytes because base64 succeeds even if head has failed.
const inboxScript = `umask 077; stty raw -echo && cd "$1" || exit
echo ready
while read -r name size encoded; do
	head -c "$encoded" | base64 -d >"$name" && [ $(wc -c <"$name") -eq "$size" ] || exit
	echo "stored $1/$name"
done`

// maxInboxLine is how much of a line of the script's output is kept.
const maxInboxLine = 4096

// An Inbox is a private directory on the other machine, which takes one file at a time.
// It is removed, with its files, when it is closed or the link drops. Its zero value is
// closed.
type Inbox struct {
	pane *Pane
	line []byte
	// complaint is the last line that was not an answer.
	complaint string
	// unsent is a file that waits for the script to be ready.
	unsent string
	stored func(path string, err error)
}

// Put sends a file to an inbox, which it opens if need be, and gives stored its path there.
// The name must be one plain word.
func (s *Set) Put(in *Inbox, name string, data []byte, stored func(path string, err error)) {
	encoded := base64.StdEncoding.EncodeToString(data) + "\n"
	message := fmt.Sprintf("%s %d %d\n%s", name, len(data), len(encoded), encoded)
	in.stored = stored
	if in.pane != nil {
		in.pane.Send(message)
		return
	}
	in.unsent = message
	in.pane = s.New()
	in.pane.Start(effect.Helper, inboxReader{in}, func(string) program.Program {
		return program.Program{
			Args:  []string{"sh", program.Private + "/inbox.sh", program.Private},
			Files: map[string]string{"inbox.sh": inboxScript},
		}
	})
}

// Close removes the directory, and gives up on any file that is on its way.
func (in *Inbox) Close() {
	if in.pane != nil {
		in.pane.Close()
	}
	*in = Inbox{}
}

func (in *Inbox) takeLine(line string) {
	path, isStored := strings.CutPrefix(line, "stored ")
	switch {
	case line == "ready" && in.unsent != "":
		in.pane.Send(in.unsent)
		in.unsent = ""
	case isStored && in.stored != nil:
		stored := in.stored
		in.stored = nil
		stored(path, nil)
	case line != "":
		in.complaint = line
	}
}

// An inboxReader is the owner of an inbox's pane.
type inboxReader struct{ *Inbox }

func (r inboxReader) Muted() bool  { return true }
func (r inboxReader) Plain([]byte) {}
func (r inboxReader) Drew()        {}

func (r inboxReader) Token(t *vt.Token) bool {
	switch {
	case t.Kind == vt.Text && len(r.line) < maxInboxLine:
		r.line = append(r.line, t.Raw...)
	case t.Kind == vt.Control && t.Final == '\n':
		line := string(r.line)
		r.line = nil
		r.takeLine(line)
	}
	return false
}

func (r inboxReader) Exited(status int) {
	stored := r.stored
	err := fmt.Errorf("exit status %d", status)
	if r.complaint != "" {
		err = errors.New(r.complaint)
	}
	r.Close()
	if stored != nil {
		stored("", err)
	}
}
