package proc_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/proc"
)

// TestMain lets the test binary play a line of descendants. Each starts the
// next, and holds a connection to the test for as long as it lives.
func TestMain(m *testing.M) {
	role, address, _ := strings.Cut(os.Getenv("CHILD_TEST_ROLE"), " ")
	var err error
	switch role {
	case "":
		m.Run()
		return
	case "failure":
		os.Exit(3)
	case "folder":
		var dir string
		var remove func()
		if dir, remove, err = proc.TempDir(); err == nil {
			defer remove()
			err = os.WriteFile(filepath.Join(dir, "worker.exe"), nil, 0o600)
		}
	case "parent":
		_, err = proc.Start(play("child", address))
	case "child":
		err = play("grandchild", address).Start() // as go run or go test would: untied
	}
	conn, dialErr := net.Dial("tcp", address)
	if err := errors.Join(err, dialErr); err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, conn)
}

func play(role, address string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "CHILD_TEST_ROLE="+role+" "+address)
	return cmd
}

// family is the test's end of those connections. Its deadline only keeps a
// failing test from hanging.
type family struct {
	*net.TCPListener
	t        *testing.T
	deadline time.Time
	members  []net.Conn
}

func newFamily(t *testing.T) *family {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	f := &family{TCPListener: listener, t: t, deadline: time.Now().Add(time.Minute)}
	require.NoError(t, listener.SetDeadline(f.deadline))
	return f
}

func (f *family) awaitAlive(members int) {
	for range members {
		conn, err := f.Accept()
		require.NoError(f.t, err)
		f.t.Cleanup(func() { _ = conn.Close() })
		f.members = append(f.members, conn)
	}
}

func (f *family) requireAllDie() {
	for _, conn := range f.members {
		require.NoError(f.t, conn.SetDeadline(f.deadline))
		_, err := conn.Read(make([]byte, 1))
		require.NotErrorIs(f.t, err, os.ErrDeadlineExceeded, "a process is still alive")
	}
}

func TestDescendantsDieWithAKilledParent(t *testing.T) {
	f := newFamily(t)
	parent := play("parent", f.Addr().String())
	require.NoError(t, parent.Start())
	f.awaitAlive(3)

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	f.requireAllDie()
}

func TestATemporaryFolderGoesWithAKilledOwner(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	left := func() []string {
		files, _ := filepath.Glob(filepath.Join(temp, "*", "worker.exe"))
		return files
	}
	f := newFamily(t)
	owner := play("folder", f.Addr().String())
	require.NoError(t, owner.Start())
	f.awaitAlive(1)
	require.Len(t, left(), 1)

	require.NoError(t, owner.Process.Kill())
	require.Error(t, owner.Wait())
	next, remove, err := proc.TempDir()
	require.NoError(t, err)
	require.Eventually(t, func() bool { return left() == nil }, time.Minute, 10*time.Millisecond)
	require.DirExists(t, next)
	remove()
	require.NoDirExists(t, next)
}

func TestRunKillsDescendantsWhenItsContextEnds(t *testing.T) {
	f := newFamily(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- proc.Run(ctx, play("child", f.Addr().String())) }()
	f.awaitAlive(2)

	cause := errors.New("enough")
	cancel(cause)
	require.ErrorIs(t, <-ended, cause)
	f.requireAllDie()
}

func TestRunReportsHowACommandFailed(t *testing.T) {
	var exit *exec.ExitError
	require.ErrorAs(t, proc.Run(t.Context(), play("failure", "")), &exit)
	require.Equal(t, 3, exit.ExitCode())
	require.ErrorIs(t, proc.Run(t.Context(), exec.Command("no-such-program")), exec.ErrNotFound)
}

func TestEnvironDropsConnectionSettings(t *testing.T) {
	dropped := []string{"TEMPORAL_ADDRESS", "TEMPORAL_API_KEY", "TEMPORAL_PROFILE", "temporal_namespace"}
	kept := []string{"TEMPORAL_DEBUG", "MY_TEMPORAL_NOTES"}
	for _, name := range append(dropped, kept...) {
		t.Setenv(name, "set")
	}
	environ := proc.Environ()
	for _, name := range dropped {
		require.NotContains(t, environ, name+"=set")
	}
	for _, name := range kept {
		require.Contains(t, environ, name+"=set")
	}
}
