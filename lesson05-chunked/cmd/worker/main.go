// Command worker runs this lesson's code against a Temporal server.
package main

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/host"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func main() {
	host.Run(chunked.TaskQueue, chunked.WorkerOptions(), func(r worker.Registry, world sim.World) {
		chunked.Register(r, world.Bank)
	})
}
