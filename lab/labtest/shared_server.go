package labtest

import (
	"os"
	"testing"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
	_ "temporallab/lab/internal/server" // so that the harness obeys LAB_SERVER, and can build a server
)

// shared is the server that all steps use, started by the first that needs it.
var shared *harness.Server

func stopServer() {
	if shared != nil {
		shared.Stop()
		shared = nil
	}
}

// useServer returns the shared server. If that dies or freezes during the step,
// the step says so, in place of the hang or the error that the learner's code met.
func (s *Step) useServer(t *testing.T) (address string, err error) {
	if shared == nil {
		ctx, cancel := harness.TestContext(t.Deadline())
		defer cancel()
		if shared, err = harness.StartForTests(ctx, harness.ServerOptions{StockPacing: os.Getenv("LAB_STOCK_PACING") != ""}); err != nil {
			return "", err
		}
	}
	server, over := shared, make(chan struct{})
	go func() {
		select {
		case <-server.Done():
			s.fail("The server has stopped.")
		case <-over:
		}
	}()
	s.cleanup(func() {
		close(over)
		if !s.failed {
			return
		}
		if err := server.Check(); err != nil {
			s.blameMachine("The step could not finish, and "+explain.NotToBlame+" for this:\n\n%v\n\n"+
				"Run the test again. If it happens again, check that the machine has not run out of memory.", err)
			stopServer()
		}
	})
	return server.Address, nil
}
