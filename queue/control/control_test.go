package control

import (
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"lineup/queue/api"
)

func serve(t *testing.T, d Dir, process int, all ...api.Status) {
	t.Helper()
	server, err := d.Listen(process)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	go server.Serve(func(api.Request, int) (<-chan api.Response, func()) {
		responses := make(chan api.Response, 1)
		responses <- api.Response{All: all, Inside: all[len(all)-1].ID}
		close(responses)
		return responses, func() {}
	})
}

func tempDir(t *testing.T) Dir {
	t.Helper()
	dir, err := os.MkdirTemp("", "s") // t.TempDir is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return Dir(dir)
}

func TestWhichConversationIsMeant(t *testing.T) {
	d := tempDir(t)
	serve(t, d, 10, api.Status{ID: api.ID{Process: 10}, Agent: "claude", Dir: "/a"})
	serve(t, d, 20, api.Status{ID: api.ID{Process: 20}, Dir: "/b"}, api.Status{ID: api.ID{Process: 20, Number: 1}, Agent: "codex", Dir: "/b"})
	for choice, want := range map[Choice]string{
		{To: "10", Inside: "20.1"}: "10", {To: "codex", Dir: "/a"}: "20.1", {To: "shell"}: "20", {Inside: "20", Dir: "/a"}: "20.1",
		{Inside: "99", Dir: "/a"}: "10", {Dir: "/b"}: "20.1", {Dir: "/c"}: "--to 20.1\tcodex\t/b", {To: "pi"}: `called "pi"`,
	} {
		if id, err := d.Choose(choice); err == nil && id.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %s, %v", choice, id, err)
		}
	}
}

func TestOnlyTheOwnerCanReachTheSocket(t *testing.T) {
	d := tempDir(t)
	serve(t, d, 10, api.Status{})
	if info, err := os.Stat(d.socket(10)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
	if err := os.Chmod(string(d), 0o755); err != nil {
		t.Fatal(err)
	}
	_, listening := d.Listen(11)
	if _, asking := d.Ask(api.ID{Process: 10}, api.Request{}); listening == nil || asking == nil {
		t.Errorf("a directory that others can enter was used: %v, %v", listening, asking)
	}
}

func TestAnEndlessRequestIsCutOff(t *testing.T) {
	d := tempDir(t)
	serve(t, d, 10, api.Status{})
	conn, err := net.Dial("unix", d.socket(10))
	if err != nil {
		t.Fatal(err)
	}
	n, err := io.Copy(conn, strings.NewReader(`{"text":"`+strings.Repeat("x", maxRequest+8<<20)))
	if err == nil || n > maxRequest+4<<20 {
		t.Errorf("it took %d bytes", n)
	}
}
