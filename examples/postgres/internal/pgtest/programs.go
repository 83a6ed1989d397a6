package pgtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const dataFolder = "data"

const howToInstall = `these tests need PostgreSQL's server programs, and found none that they can run. Install them:
  Debian, Ubuntu:  sudo apt-get install postgresql
  conda-forge:     micromamba create --prefix DIR --channel conda-forge postgresql, and put DIR/bin on PATH
PostgreSQL does not run as root. So for root it runs as the user "nobody", who must be able to read that folder`

// programs runs the programs of one installation, for one server.
type programs struct {
	bin, dir string
	user     *syscall.SysProcAttr
}

// candidates are the folders on PATH, and then Debian's, which are not on it.
func candidates() []string {
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // only a wrong pattern is an error
	slices.Reverse(debian)                                  // the newest first
	return append(filepath.SplitList(os.Getenv("PATH")), debian...)
}

func findPrograms(folders []string, dir string, user *syscall.SysProcAttr) (programs, error) {
	problems := []error{errors.New(howToInstall)}
	for _, folder := range folders {
		// A package with only the client has no "postgres".
		server, err := exec.LookPath(filepath.Join(folder, "postgres"))
		if err != nil || !filepath.IsAbs(server) {
			continue
		}
		if server, err = filepath.EvalSymlinks(server); err == nil {
			p := programs{filepath.Dir(server), dir, user}
			if err = p.run("pg_ctl", "--version"); err == nil {
				return p, nil
			}
		}
		problems = append(problems, err)
	}
	return programs{}, errors.Join(problems...)
}

func (p programs) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.SysProcAttr = p.dir, p.user
	// The user's own settings may point at a server that matters.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PG") })
	cmd.Env = append(cmd.Env, "PGDATA="+filepath.Join(p.dir, dataFolder), "LC_ALL=C")
	return cmd
}

func (p programs) run(name string, args ...string) error {
	cmd := p.command(filepath.Join(p.bin, name), args...)
	cmd.WaitDelay = time.Second // on Windows the server keeps pg_ctl's output open
	if output, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
