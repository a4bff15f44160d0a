package control

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func readPeer(fd int) (peer, error) {
	cred, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return peer{}, err
	}
	return peer{user: int(cred.Uid), process: int(cred.Pid)}, nil
}

func readProcess(id int) (Process, error) {
	read := func(name string) string {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name)) // some are for the owner alone
		return string(data)
	}
	p := Process{
		ID:   id,
		Args: strings.Split(read("cmdline"), "\x00"),
		Env:  strings.Split(read("environ"), "\x00"),
	}
	// The state and the parent follow the name, which is in brackets and may contain any.
	stat := read("stat")
	afterName := stat[strings.LastIndexByte(stat, ')')+1:]
	var state string
	_, err := fmt.Sscan(afterName, &state, &p.parent)
	return p, err
}
