package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// guardDir keeps a file open beside dir. Windows does not delete an open file, so
// one that can be deleted marks the folder of a dead process, and that is removed here.
func guardDir(dir string) (release func(), err error) {
	const suffix = ".owner"
	marks, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), tempPattern+suffix)) // at worst none is removed
	for _, mark := range marks {
		if os.Remove(mark) == nil {
			_ = os.RemoveAll(strings.TrimSuffix(mark, suffix))
		}
	}
	mark, err := os.Create(dir + suffix)
	if err != nil {
		return nil, err
	}
	return func() {
		_ = mark.Close()
		_ = os.Remove(mark.Name())
	}, nil
}

// startTied starts cmd in a job object whose only handle this process holds.
// However this process ends, Windows closes the handle and ends the job.
func startTied(cmd *exec.Cmd) (killAll func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("create a job object: %w", err)
	}
	killAll = sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	if err := startInJob(cmd, job); err != nil {
		killAll()
		return nil, err
	}
	return killAll, nil
}

func startInJob(cmd *exec.Cmd, job windows.Handle) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return fmt.Errorf("configure the job object: %w", err)
	}
	// In this process's group it would get Ctrl-C too, and its end would look like a crash.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err := errors.Join(err, assignErr); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return fmt.Errorf("put %s in the job object: %w", cmd.Path, err)
	}
	return nil
}
