package control

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

func readPeer(fd int) (peer, error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return peer{}, err
	}
	process, err := unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return peer{user: int(cred.Uid), process: process}, err
}

func readProcess(id int) (Process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", id)
	if err != nil {
		return Process{}, err
	}
	p := Process{ID: id, parent: int(info.Eproc.Ppid)}
	// This holds the number of arguments, the program's path, the arguments and the environment.
	data, _ := unix.SysctlRaw("kern.procargs2", id) // only the owner may read it
	if len(data) <= 4 {
		return p, nil
	}
	count := int(binary.NativeEndian.Uint32(data))
	words := strings.FieldsFunc(string(data[4:]), func(r rune) bool { return r == 0 })
	argsEnd := min(len(words), 1+count)
	p.Args = words[min(1, argsEnd):argsEnd]
	p.Env = words[argsEnd:]
	return p, nil
}
