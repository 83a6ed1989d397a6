//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// startGuard starts a shell that waits on a pipe from this process, and then runs
// a script. However this process ends, the kernel closes the pipe. The shell has a
// process group of its own, so that the terminal's signals do not reach it.
func startGuard(script string, args ...string) (guard *exec.Cmd, lifeline io.Closer, err error) {
	guard = exec.Command("/bin/sh", append([]string{"-c", "read -r _; " + script, "guard"}, args...)...)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if lifeline, err = guard.StdinPipe(); err != nil {
		return nil, nil, err
	}
	return guard, lifeline, guard.Start()
}

// guardDir removes dir when this process ends, unless release is called first.
func guardDir(dir string) (release func(), err error) {
	// The pause lets the processes that write there die first.
	guard, _, err := startGuard(`sleep 1; rm -rf -- "$1"`, dir)
	if err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		_ = guard.Process.Kill()
		_ = guard.Wait()
	}), nil
}

// startTied starts cmd in the process group of a guard, which kills that group.
func startTied(cmd *exec.Cmd) (killAll func(), err error) {
	guard, lifeline, err := startGuard("kill -s KILL 0")
	if err != nil {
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
