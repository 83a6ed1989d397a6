//go:build unix

package proc

import (
	"fmt"
	"os/exec"
	"sync"
	"syscall"
)

// startTied starts cmd in the process group of a shell that waits on a pipe
// from this process. However this process ends, the kernel closes the pipe,
// and the shell kills its group.
func startTied(cmd *exec.Cmd) (killAll func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, fmt.Errorf("start the process guard: %w", err)
	}
	killAll = sync.OnceFunc(func() {
		_ = lifeline.Close()
		_ = guard.Wait() // always "signal: killed"
	})

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		killAll()
		return nil, err
	}
	return killAll, nil
}
