// Command worker runs this lesson's code against a Temporal server.
package main

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/host"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func main() {
	host.Run(parallel.TaskQueue, parallel.WorkerOptions(), func(r worker.Registry, world sim.World) {
		parallel.Register(r, world.Bank)
	})
}
