package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"net/rpc"
	"os"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
)

const settingsVariable = "WORKFLOWTEST_WORKER"

type workerSettings[Config any] struct {
	Parent   string // its address
	Identity string
	Config   Config
}

// IsWorker reports whether WorkerCommand.Start started this process.
func IsWorker() bool { return os.Getenv(settingsVariable) != "" }

// Parent is the process that started this one, as a worker.
type Parent[Config, Report any] struct {
	Config   Config
	identity string
	conn     *rpc.Client
}

// FindParent connects to it. The types are those of its WorkerCommand.
func FindParent[Config, Report any]() (*Parent[Config, Report], error) {
	var settings workerSettings[Config]
	if err := json.Unmarshal([]byte(os.Getenv(settingsVariable)), &settings); err != nil {
		return nil, fmt.Errorf("read the worker's configuration: %w", err)
	}
	conn, err := rpc.Dial("tcp", settings.Parent)
	if err != nil {
		return nil, fmt.Errorf("reach the process that started this worker: %w", err)
	}
	return &Parent[Config, Report]{settings.Config, settings.Identity, conn}, nil
}

// Report calls the parent's OnReport.
func (p *Parent[Config, Report]) Report(report Report) error {
	return p.conn.Call("Parent.Report", report, new(bool))
}

// RunWorker runs a worker until the parent stops it.
func (p *Parent[Config, Report]) RunWorker(connection client.Options, taskQueue string, options worker.Options, register func(worker.Registry)) error {
	c, err := client.Dial(connection)
	if err != nil {
		return err
	}
	defer c.Close()
	options.Identity = p.identity
	w := worker.New(c, taskQueue, options)
	register(w)
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	if err := p.conn.Call("Parent.Running", true, new(bool)); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
