// Command worker runs this lesson's code against a Temporal server.
package main

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/host"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func main() {
	host.Run(pool.TaskQueue, pool.WorkerOptions(), func(r worker.Registry, world sim.World) {
		pool.Register(r, world.Bank)
	})
}
