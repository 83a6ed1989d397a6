package pool

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// Pool is a fixed set of workers. They send their outcomes back on a channel,
// so one goroutine owns the checkpoint and there is no lock.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int
	Rate        float64
	Limits      bank.Limits
}

func (p Pool) Run(ctx context.Context, accounts []bank.Account, checkpoint Checkpoint) (bank.Result, error) {
	accounts = bank.Distinct(accounts)
	teller := bank.Teller{Bank: bank.Guard(p.Bank, p.Limits.ForCall()), Period: p.Period, Witnesses: bank.Witnesses(accounts)}
	teller.Bank = paced{teller.Bank, newLimiter(p.Rate)}
	wasStalled := checkpoint.Stalled
	checkpoint.Stalled = true
	jobs, outcomes := make(chan int), make(chan outcome)
	var finished, notStarted atomic.Int64 // the second is checkpoint.Next, for the workers to read
	var workers sync.WaitGroup
	for range cmp.Or(p.Concurrency, DefaultConcurrency) {
		workers.Go(func() {
			for i := range jobs {
				teller := teller
				teller.Spares = func() []string { return bank.Witnesses(accounts[notStarted.Load():]) }
				outcomes <- process(ctx, teller, i, accounts[i].ID, func() int { return int(finished.Load()) })
			}
		})
	}
	defer workers.Wait()
	defer close(jobs)

	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	stopping, cancelled := activity.GetWorkerStopChannel(ctx), ctx.Done()
	queue, inFlight := checkpoint.left(len(accounts)), 0
	var err error
	for inFlight > 0 || (len(queue) > 0 && err == nil) {
		var offer chan<- int // nil, and so never ready, unless there is a job to offer
		var next int
		if probing := wasStalled && checkpoint.Stalled && inFlight > 0; len(queue) > 0 && err == nil && !probing {
			offer, next = jobs, queue[0]
		}
		select {
		case offer <- next:
			checkpoint.start(next)
			notStarted.Store(int64(checkpoint.Next))
			queue = queue[1:]
			inFlight++
		case o := <-outcomes:
			inFlight--
			if o.err != nil {
				err = cmp.Or(err, o.err)
				continue
			}
			checkpoint.finish(o.index, o.result)
			finished.Add(1)
		case <-ticker.C:
			activity.RecordHeartbeat(ctx, checkpoint)
		case <-stopping:
			err, stopping = cmp.Or(err, errWorkerStopping), nil
		case <-cancelled:
			err, cancelled = ctx.Err(), nil
		}
	}
	activity.RecordHeartbeat(ctx, checkpoint)
	if err != nil {
		return bank.Result{}, attemptError(ctx, err, checkpoint)
	}
	return checkpoint.Result, nil
}
