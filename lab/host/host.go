// Package host is the plumbing of each lesson's cmd/worker: flags, the
// connection to Temporal, and the simulated world.
package host

import (
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"

	"temporallab/lab/sim"
)

// Run runs a worker until Ctrl-C. It finds Temporal as the temporal CLI does,
// from TEMPORAL_ADDRESS and its kin or a profile, and by default on localhost.
func Run(taskQueue string, options worker.Options, register func(worker.Registry, sim.World)) {
	flag.StringVar(&taskQueue, "task-queue", taskQueue, "the task queue to poll")
	flag.StringVar(&options.Identity, "identity", options.Identity, "the worker's name in histories (default: its process ID and host)")
	address := flag.String("address", "", "`address` of a local Temporal server; TEMPORAL_* and profiles are then ignored")
	bankAddress := flag.String("bank", "", "`address` of a simulated bank (default: that of lab serve, else a private one)")
	notices := flag.Bool("notices", false, "print heartbeats and failures, for lab run to read")
	flag.Parse()
	if err := run(taskQueue, *address, *bankAddress, *notices, options, register); err != nil {
		log.Fatal(err)
	}
}

func run(taskQueue, address, bankAddress string, notices bool, options worker.Options, register func(worker.Registry, sim.World)) error {
	world, err := findWorld(bankAddress)
	if err != nil {
		return err
	}
	clientOptions := client.Options{HostPort: address}
	if address == "" {
		if clientOptions, err = ClientOptions(); err != nil {
			return err
		}
	}
	if notices {
		clientOptions.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(printNotices())}
	}
	clientOptions.Logger = slog.Default()
	c, err := client.Dial(clientOptions)
	if err != nil {
		return fmt.Errorf("no Temporal server answers; `go tool lab serve` starts one: %w", err)
	}
	defer c.Close()

	w := worker.New(c, taskQueue, options)
	register(w, world)
	if !notices {
		return w.Run(worker.InterruptCh())
	}
	// lab run stops a worker by closing its input, which works on Windows too.
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func findWorld(address string) (sim.World, error) {
	if address != "" {
		return sim.Dial(address)
	}
	if world, err := sim.Dial(fmt.Sprint("127.0.0.1:", sim.DefaultPort)); err == nil {
		return world, nil
	}
	slog.Info("lab serve is not running, so this worker has a bank of its own, which ends with it")
	config := sim.Config{Accounts: 10_000, Latency: 900 * time.Millisecond, Spread: true}
	return sim.World{Bank: sim.NewBank(config), Payments: &sim.Payments{}}, nil
}
