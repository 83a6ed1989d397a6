// Package labtest is what a lesson's steps call. A step is a test that
// lesson.json lists, and whose body runs under InMemory or OnServer.
//
// The kit guarantees that only the first failing step speaks, on one screen,
// and that an accident in the learner's code (a panic, a hang, endless
// retries) ends the step within seconds with the line that caused it.
//
// Environment:
//
//	LAB_ALL=1         run every step, also after a failure
//	LAB_LOG=1         show the SDK's log, and the learner's own lines in it
//	LAB_SERVER        builtin, or the path of a server
//	TEMPORAL_DEBUG=1  no step times out, so a debugger may stop anywhere
package labtest

import (
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"testing"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/internal/manifest"
	"temporallab/lab/sim"
)

// Lesson is how the kit builds the learner's worker.
type Lesson struct {
	TaskQueue     string
	WorkerOptions func() worker.Options
	Register      func(worker.Registry, sim.World)
}

// roleVariable is set when the test binary is run again as a helper process.
const roleVariable = "LABTEST_ROLE"

var (
	lesson      Lesson
	description manifest.Manifest
	debugging   = os.Getenv("TEMPORAL_DEBUG") != ""
)

// Main runs a lesson's steps. Call it from TestMain.
func Main(m *testing.M, l Lesson) {
	lesson = l
	debug.SetMaxStack(64 << 20) // endless recursion fails in a moment
	debug.SetGCPercent(400)     // the steps keep little, and make much garbage
	// By default each process hashes its whole executable to name its build.
	worker.SetBinaryChecksum("temporal-lab")
	switch os.Getenv(roleVariable) {
	case "monitor":
		monitorCrashes(os.Stdin, os.Stdout, os.Stderr)
	case "worker":
		if err := runWorkerProcess(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	default:
		var err error
		if description, err = manifest.Read("."); err != nil {
			fmt.Fprintln(os.Stderr, "No step waits for an earlier one, because the kit could not", err)
		}
		startCrashMonitor()
		go holdLargeStack()
		m.Run()
		announce(heading{}) // tells the monitor that the process has lived
		stopServer()
	}
}

func logger() log.Logger {
	if os.Getenv("LAB_LOG") != "" {
		return slog.New(slog.NewTextHandler(os.Stdout, nil))
	}
	return slog.New(slog.DiscardHandler)
}
