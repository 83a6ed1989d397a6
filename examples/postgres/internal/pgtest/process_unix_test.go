//go:build unix

package pgtest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

func TestNoServerOutlivesItsTest(t *testing.T) {
	if os.Getenv("TEST_OWNS_SERVER") != "" {
		fmt.Println(NewServer(t).dir)
		_, _ = io.Copy(io.Discard, os.Stdin) // until the parent lets this test end
		return
	}
	self, err := os.Executable()
	require.NoError(t, err)
	for _, ending := range []string{"ends", "is killed"} {
		t.Run(ending, func(t *testing.T) {
			owner := exec.CommandContext(t.Context(), self, "-test.run=^TestNoServerOutlivesItsTest$")
			owner.Env = append(os.Environ(), "TEST_OWNS_SERVER=1")
			stdin, err := owner.StdinPipe()
			require.NoError(t, err)
			stdout, err := owner.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, owner.Start())
			output := bufio.NewReader(stdout)
			line, _ := output.ReadString('\n')
			server := Server{dir: strings.TrimSpace(line)}
			if _, err := os.Stat(server.dir); err != nil {
				rest, _ := io.ReadAll(output)
				t.Fatalf("no server was started:\n%s%s", line, rest)
			}
			conn, err := pgx.Connect(t.Context(), server.connString("postgres"))
			require.NoError(t, err)

			if ending == "is killed" {
				require.NoError(t, owner.Process.Kill())
				require.Error(t, owner.Wait())
			} else {
				require.NoError(t, stdin.Close())
				require.NoError(t, owner.Wait())
			}

			require.Eventually(t, func() bool {
				_, err := os.Stat(server.dir)
				return os.IsNotExist(err)
			}, time.Minute, 10*time.Millisecond, "the server's folder is left")
			require.Error(t, conn.Ping(t.Context()), "the server still answers")
		})
	}
}
