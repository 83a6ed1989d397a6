//go:build unix

package progress

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

// stopJob stops the shell's job that this process belongs to, until it is continued.
func stopJob() {
	// If the job leads its session, as under docker exec, no shell is there to continue it.
	group, _ := unix.Getpgid(0)
	if session, err := unix.Getsid(0); err != nil || session == group {
		return
	}
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	// The shell waits for go tool, which catches SIGTSTP and would go on running.
	if unix.Kill(0, unix.SIGSTOP) == nil {
		<-continued
	}
}
