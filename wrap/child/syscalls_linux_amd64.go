package child

import "golang.org/x/sys/unix"

// The older forms of pselect, ppoll and epoll_pwait.
const (
	sysSelect    = unix.SYS_SELECT
	sysPoll      = unix.SYS_POLL
	sysEpollWait = unix.SYS_EPOLL_WAIT
)
