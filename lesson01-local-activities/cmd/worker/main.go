// Command worker runs this lesson's code against a Temporal server.
package main

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/host"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func main() {
	host.Run(checkout.TaskQueue, checkout.WorkerOptions(), func(r worker.Registry, world sim.World) {
		checkout.Register(r, world.Payments)
		r.RegisterWorkflow(shop.RegularCheckoutWorkflow)
	})
}
