package control

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lineup/queue/api"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "s") // t.TempDir is too long for a socket
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	physical, err := filepath.EvalSymlinks(dir)
	must(t, err)
	return physical
}

func socketDirs(t *testing.T) Dirs {
	t.Helper()
	return Dirs{Dir(tempDir(t) + "/sockets")}
}

func reply(response api.Response) (<-chan api.Response, func()) {
	responses := make(chan api.Response, 1)
	responses <- response
	close(responses)
	return responses, func() {}
}

// startServer serves these conversations. A caller inside it means the last.
func startServer(t *testing.T, dirs Dirs, process int, all ...api.Status) {
	t.Helper()
	server, err := dirs.Listen(process)
	must(t, err)
	t.Cleanup(server.Close)
	go server.Serve(func(api.Request, int) (<-chan api.Response, func()) {
		return reply(api.Response{All: all, Inside: all[len(all)-1].ID})
	})
}

func status(process, number int, agent, dir string) api.Status {
	return api.Status{ID: api.ID{Process: process, Number: number}, Agent: agent, Dir: dir}
}

// expectChoice checks the ID that is chosen, or a part of the error.
func expectChoice(t *testing.T, dirs Dirs, c Choice, want string) {
	t.Helper()
	id, err := dirs.Choose(c)
	if err == nil && id.String() != want {
		t.Errorf("%+v: chose %s, want %q", c, id, want)
	}
	if err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(want, " ")) {
		t.Errorf("%+v: %v, want %q", c, err, want)
	}
}

func TestWhichConversationIsMeant(t *testing.T) {
	dirs := socketDirs(t)
	startServer(t, dirs, 10, status(10, 0, "claude", "/a"))
	startServer(t, dirs, 20, status(20, 0, "", "/b"), status(20, 1, "codex", "/b"))
	for choice, want := range map[Choice]string{
		{To: "10", Inside: "20.1"}: "10",
		{To: "codex", Dir: "/a"}:   "20.1",
		{To: "shell"}:              "20",
		{To: "pi"}:                 `called "pi"`,
		{Inside: "20", Dir: "/a"}:  "20.1",
		{Inside: "99", Dir: "/a"}:  "10",
		{Dir: "/b"}:                "20.1",
		{Dir: "/a/sub"}:            "10",
		{Dir: "/c"}:                "--to 20.1\tcodex\t/b",
	} {
		expectChoice(t, dirs, choice, want)
	}
}

func TestAChangeReachesAnotherProjectOnlyByName(t *testing.T) {
	const process, id, refused = 9999999, "9999999", "choose it with --to:\n  --to 9999999\tclaude"
	home := tempDir(t)
	t.Setenv("HOME", home)
	for _, dir := range []string{"/.git", "/repo/.git"} {
		must(t, os.MkdirAll(home+dir, 0o700))
	}
	dirs := socketDirs(t)
	startServer(t, dirs, process, status(process, 0, "claude", home+"/repo/app"))
	for dir, want := range map[string]string{
		home + "/repo/app":     id,
		home + "/repo/app/src": id,
		home + "/repo":         id,
		home + "/repo/docs":    id,
		home + "/repo2":        refused,
		home:                   refused,
		filepath.Dir(home):     refused,
		"/":                    refused,
		"":                     refused,
	} {
		expectChoice(t, dirs, Choice{Dir: dir, Changes: true}, want)
		expectChoice(t, dirs, Choice{Dir: dir, Changes: true, Inside: id}, want) // as in a tmux pane
		expectChoice(t, dirs, Choice{Dir: dir, Changes: true, To: "claude"}, id)
		expectChoice(t, dirs, Choice{Dir: dir}, id)
	}
}

func TestARequestWhoseClientHasGoneIsDropped(t *testing.T) {
	dirs := socketDirs(t)
	listener, err := dirs[0].listen(10)
	must(t, err)
	defer func() { _ = listener.Close() }()
	for _, clientWaits := range []bool{true, false} {
		call, err := dirs.Dial(api.ID{Process: 10}, api.Request{Op: api.Add})
		must(t, err)
		if !clientWaits {
			call.Close()
		}
		conn, err := listener.AcceptUnix()
		must(t, err)
		handled := false
		serve(conn, func(api.Request, int) (<-chan api.Response, func()) {
			handled = true
			return reply(api.Response{})
		})
		call.Close()
		if handled != clientWaits {
			t.Errorf("the client waits: %t; the request was handled: %t", clientWaits, handled)
		}
	}
}

func TestARemovedSocketIsMadeAgain(t *testing.T) {
	dirs := socketDirs(t)
	startServer(t, dirs, 10, status(10, 0, "claude", "/a"))
	poll := time.NewTicker(10 * time.Millisecond)
	defer poll.Stop()
	for _, path := range []string{dirs[0].socket(10), string(dirs[0]), string(dirs[0]), dirs[0].socket(10)} {
		must(t, os.RemoveAll(path))
		deadline := time.Now().Add(timeout)
		for now := range poll.C {
			_, err := dirs.Choose(Choice{})
			if err == nil {
				break
			}
			if now.After(deadline) {
				t.Fatalf("after the removal of %s: %v", path, err)
			}
		}
	}
}

func TestOnlyTheOwnerCanReachTheSocket(t *testing.T) {
	dirs := socketDirs(t)
	startServer(t, dirs, 10, api.Status{})
	info, err := os.Stat(dirs[0].socket(10))
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the socket's mode is %s", info.Mode())
	}

	must(t, os.Chmod(string(dirs[0]), 0o755))
	_, listening := dirs.Listen(11)
	_, asking := dirs.Ask(api.ID{Process: 10}, api.Request{})
	if listening == nil || asking == nil {
		t.Errorf("a directory that others can enter was used: %v, %v", listening, asking)
	}
}

func TestAnEndlessRequestIsCutOff(t *testing.T) {
	dirs := socketDirs(t)
	startServer(t, dirs, 10, api.Status{})
	conn, err := net.Dial("unix", dirs[0].socket(10))
	must(t, err)
	n, err := io.Copy(conn, strings.NewReader(`{"text":"`+strings.Repeat("x", maxRequest+8<<20)))
	if err == nil || n > maxRequest+4<<20 {
		t.Errorf("it took %d bytes", n)
	}
}
