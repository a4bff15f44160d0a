//go:build linux && !amd64

package child

// Newer architectures lack the older forms of pselect, ppoll and epoll_pwait. These
// numbers match no system call.
const (
	sysSelect = -1 - iota
	sysPoll
	sysEpollWait
)
