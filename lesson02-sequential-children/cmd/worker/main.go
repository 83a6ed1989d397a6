// Command worker runs this lesson's code against a Temporal server.
package main

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/host"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func main() {
	host.Run(children.TaskQueue, children.WorkerOptions(), func(r worker.Registry, world sim.World) {
		children.Register(r, world.Bank)
	})
}
