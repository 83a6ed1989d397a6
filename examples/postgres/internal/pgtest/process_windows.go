package pgtest

import "syscall"

// giveToServerUser has nothing to do: pg_ctl gives up an administrator's rights by itself.
func giveToServerUser(string) (*syscall.SysProcAttr, error) { return nil, nil }

// stopIfTestIsKilled does nothing on Windows, where a killed test leaves its server running.
func stopIfTestIsKilled(programs) (release func(), err error) { return func() {}, nil }
