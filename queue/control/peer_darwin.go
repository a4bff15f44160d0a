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
	return peer{int(cred.Uid), process}, err
}

func readProcess(id int) (Process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", id)
	if err != nil {
		return Process{}, err
	}
	p := Process{ID: id, parent: int(info.Eproc.Ppid)}
	// This is the number of arguments, the program's path, the arguments and the environment.
	if data, _ := unix.SysctlRaw("kern.procargs2", id); len(data) > 4 {
		words := strings.FieldsFunc(string(data[4:]), func(r rune) bool { return r == 0 })
		end := min(len(words), 1+int(binary.NativeEndian.Uint32(data)))
		p.Args, p.Env = words[min(1, end):end], words[end:]
	}
	return p, nil
}
