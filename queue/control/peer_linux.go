package control

import (
	"bytes"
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
	return peer{int(cred.Uid), int(cred.Pid)}, nil
}

func readProcess(id int) (Process, error) {
	read := func(name string) []byte {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name)) // some are for the owner alone
		return data
	}
	p := Process{ID: id, Args: strings.Split(string(read("cmdline")), "\x00"), Env: strings.Split(string(read("environ")), "\x00")}
	var state string
	stat := read("stat")
	_, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &p.parent)
	return p, err
}
