//go:build unix

package pgtest

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// giveToServerUser chooses who runs the server, since PostgreSQL refuses to run as root.
func giveToServerUser(dir string) (*syscall.SysProcAttr, error) {
	// In a process group of their own, the programs do not get the test's Ctrl-C.
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() != 0 {
		return attributes, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return nil, err
	}
	attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return attributes, os.Chown(dir, uid, gid)
}

// stopIfTestIsKilled is for a timeout, Ctrl-C or kill -9, when no clean-up code
// runs. A shell waits on a pipe, which the kernel closes however the test ends.
func stopIfTestIsKilled(p programs) (release func(), err error) {
	guard := p.command("/bin/sh", "-c", `read -r _; "$1" stop --wait --mode=immediate; rm -rf -- "$2"`,
		"guard", filepath.Join(p.bin, "pg_ctl"), p.dir)
	pipe, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	return func() {
		_ = pipe.Close()
		_ = guard.Wait() // the test has already stopped the server, and reported any error
	}, guard.Start()
}
