// Package faults_test is a lesson whose server dies. The tests of labtest run it.
package faults_test

import (
	"os"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
)

func TestMain(m *testing.M) {
	labtest.Main(m, labtest.Lesson{
		TaskQueue:     "faults",
		WorkerOptions: func() worker.Options { return worker.Options{} },
		Register:      func(r worker.Registry, _ sim.World) { r.RegisterWorkflow(idle) },
	})
}

func idle(workflow.Context) error { return nil }

func TestStep01_TheServerDies(t *testing.T) {
	labtest.OnServer(t, "the server dies", "workflow.go", func(step *labtest.Step, server *labtest.Server) {
		run := server.Start(idle)
		children, err := (&process.Process{Pid: int32(os.Getpid())}).Children()
		step.Must(err)
		for _, child := range children {
			if command, _ := child.Cmdline(); strings.Contains(command, "start-dev") {
				step.Must(child.Kill())
			}
		}
		step.Must(run.Wait(nil))
	})
}

func TestStep02_TheNextStepGetsANewServer(t *testing.T) {
	labtest.OnServer(t, "a new server", "workflow.go", func(step *labtest.Step, server *labtest.Server) {
		server.SpawnWorker(sim.World{})
		step.Must(server.Start(idle).Wait(nil))
	})
}

func TestOfTheLearnersOwn(t *testing.T) {
	program := workflowtest.NewProgram(t, func(queue string) workflowtest.Worker {
		return workflowtest.Worker{TaskQueue: queue, Register: func(r worker.Registry) { r.RegisterWorkflow(idle) }}
	})
	server := workflowtest.NewServer(t)
	program.Start(server, "mine").Kill()
	last := program.Start(server, "mine")
	run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: "mine"}, idle)
	require.NoError(t, err)
	require.NoError(t, run.Get(server.Context, nil))
	last.Stop()
}
