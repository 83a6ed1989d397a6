package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/bank"
	"temporallab/lab/internal/course"
	"temporallab/lab/sim"
)

func TestServeKeepsTheWorldUpUntilInterrupted(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r, w := io.Pipe()
	go func() { w.CloseWithError(serveUntilDone(ctx, w, nil, serveFlags{bank: sim.Config{Accounts: 3}})) }()
	lines, addresses := bufio.NewScanner(r), map[string]string{}
	for lines.Scan() && !strings.Contains(lines.Text(), "Ctrl-C") {
		if match := regexp.MustCompile(`^(\w+).*(127\.0\.0\.1:\d+)`).FindStringSubmatch(lines.Text()); match != nil {
			addresses[match[1]] = match[2]
		}
	}
	require.NoError(t, lines.Err())

	require.EventuallyWithT(t, func(t *assert.CollectT) {
		reply, err := http.Get("http://" + addresses["Web"] + "/api/v1/namespaces/default/workflows")
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		require.Equal(t, http.StatusOK, reply.StatusCode)
	}, time.Minute, 20*time.Millisecond)
	world, err := sim.Dial(addresses["Bank"])
	require.NoError(t, err)
	for _, n := range []int{0, 1, 1} {
		_, err := bank.Accrue(ctx, world.Bank, "\x1b[2J", sim.ID(n))
		require.NoError(t, err)
	}

	interrupt()
	var last string
	for lines.Scan() {
		last = lines.Text()
	}
	require.NoError(t, lines.Err())
	require.Equal(t, "\ufffd[2J: 2 credited, 0 failed, 0 credited twice, 1 repeated", last)
}

func TestServeGuideFitsEachLesson(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	guide := serveGuide{server: "127.0.0.1:1", bank: "127.0.0.1:2", accounts: sim.Config{Accounts: 3}, inputs: t.TempDir()}
	for _, lesson := range lessons {
		var out strings.Builder
		require.NoError(t, guide.write(&out, []course.Lesson{lesson}))
		require.Equal(t, 2, strings.Count(out.String(), "--address 127.0.0.1:1"), "both commands must name the server")
		for _, flag := range []string{"--disable-config-env", "--disable-config-file", "--env default", "--env-file '" + guide.inputs} {
			require.Contains(t, out.String(), flag, "the shell's settings must not reach the command")
		}
		solution, err := lesson.Solution()
		require.NoError(t, err)
		require.Contains(t, solution["worker.go"], "RegisterWorkflow("+lesson.Workflow+")")
		require.Contains(t, solution["worker.go"], fmt.Sprintf("const TaskQueue = %q", lesson.TaskQueue))
	}
}

func TestServeRefusesBadFlags(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	taken, one := listener.Addr().(*net.TCPAddr).Port, sim.Config{Accounts: 1}
	for says, flags := range map[string]serveFlags{
		"--accounts must be":                 {},
		"--latency must be":                  {bank: sim.Config{Accounts: 1, Latency: -1}},
		"--ui-port must be":                  {bank: one, uiPort: 70_000},
		fmt.Sprint(taken, " is not free"):    {bank: one, port: taken},
		"or choose another with --bank-port": {bank: one, bankPort: taken},
	} {
		require.ErrorContains(t, flags.check(), says)
	}
}
