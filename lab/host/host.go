// Package host is the plumbing of each lesson's cmd/worker: flags, the
// connection to Temporal, and the simulated world.
package host

import (
	"flag"
	"fmt"
	"log"
	"log/slog"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"

	"temporallab/lab/internal/harness"
	"temporallab/lab/sim"
)

// Config is what lab run tells a worker that it starts.
type Config struct {
	Address   string // of a private server. Without one, the worker finds a cluster with ClientOptions.
	Bank      string // its address
	TaskQueue string
	Lifetime  time.Duration // the execution timeout of each child workflow that has none
	Paced     bool          // the parent decides when the worker may take a workflow task
}

// Run runs a worker until Ctrl-C, or until lab run stops it. It finds Temporal
// with ClientOptions, and by default on localhost.
func Run(taskQueue string, options worker.Options, register func(worker.Registry, sim.World)) {
	config := Config{TaskQueue: taskQueue}
	flag.StringVar(&config.TaskQueue, "task-queue", taskQueue, "the task queue to poll")
	flag.StringVar(&options.Identity, "identity", options.Identity, "the worker's name in histories (default: its process ID and host)")
	flag.StringVar(&config.Address, "address", "", "`address` of a local Temporal server; TEMPORAL_* and profiles are then ignored")
	flag.StringVar(&config.Bank, "bank", "", "`address` of a simulated bank (default: that of lab serve, else a private one)")
	flag.Parse()
	if err := run(config, options, register); err != nil {
		log.Fatal(err)
	}
}

func run(config Config, options worker.Options, register func(worker.Registry, sim.World)) (err error) {
	var parent *harness.Parent[Config, Notice]
	if harness.IsWorker() {
		if parent, err = harness.FindParent[Config, Notice](); err != nil {
			return err
		}
		config = parent.Config
	}
	world, err := findWorld(config.Bank)
	if err != nil {
		return err
	}
	connection := client.Options{HostPort: config.Address}
	if config.Address == "" {
		if connection, err = ClientOptions(); err != nil {
			return err
		}
	}
	connection.Logger = slog.Default()

	if parent != nil {
		report := func(notice Notice) { _ = parent.Report(notice) } // it fails only if the parent is gone
		connection.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(config.watchConnection(report))}
		return parent.RunWorker(connection, config.TaskQueue, options, func(r worker.Registry) { register(r, world) })
	}
	c, err := client.Dial(connection)
	if err != nil {
		return fmt.Errorf("connect to Temporal (`go tool lab serve` starts a server): %w", err)
	}
	defer c.Close()
	w := worker.New(c, config.TaskQueue, options)
	register(w, world)
	return w.Run(worker.InterruptCh())
}

func findWorld(address string) (sim.World, error) {
	if address != "" {
		return sim.Dial(address)
	}
	if world, err := sim.Dial(fmt.Sprint("127.0.0.1:", sim.DefaultPort)); err == nil {
		return world, nil
	}
	slog.Info("No --bank was given, and lab serve is not on its default port. So this worker has a bank of its own, which ends with it")
	config := sim.Config{Accounts: 10_000, Latency: 900 * time.Millisecond, Spread: true}
	return sim.World{Bank: sim.NewBank(config), Payments: &sim.Payments{}}, nil
}
