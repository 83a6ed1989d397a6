package trial

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/estimate"
	"temporallab/lab/internal/manifest"
	"temporallab/lab/sim"
)

// Options describe a run.
type Options struct {
	// Bank gives the accounts, their latency and the bank's throttle. In lesson 1,
	// Accounts counts orders, and Latency and FailRate are the payment provider's.
	Bank sim.Config

	// SlowAccount is the number of an account that takes SlowBy longer.
	SlowAccount int
	SlowBy      time.Duration

	Concurrency  int // accounts in flight; 0 leaves it to the answer. Lesson 2 has no use for it.
	Children     int // in lesson 2: accounts at work; 0 means 1
	ChunksPerRun int // in lesson 5; 0 leaves it to the answer
	Workers      int // processes; 0 means 1
	Kills        []Kill
	Incidents    []sim.Incident
	CallTimeout  time.Duration // for the batch's input; 0 leaves room for the slowest account

	// RealTimeouts leaves a dead worker's activities to their timeouts, as production does.
	RealTimeouts bool

	// Started, if set, gets the ID of the run's first workflow once that exists.
	Started func(workflowID string)
	// Progress, if set, gets the number of accounts settled, many times a second.
	Progress func(settled int)
}

// Kill is a moment at which the worker that last called the bank is killed, and
// another is started. Kills happen in the order given.
type Kill struct {
	// Settled, if set, is how many accounts to wait for. At least one of them
	// must have come since the kill before, so that the new worker has work to lose.
	Settled int
	// Heartbeats, if set, is how many more must then reach the server.
	Heartbeats int
	// After counts from then, or with neither from the start of the run.
	After time.Duration
	// Graceful stops the worker as a deployment does.
	Graceful bool
}

const (
	maxOrders        = 10_000
	maxWorkers       = 64
	maxRate          = 1_000_000
	maxLatency       = time.Minute
	maxChargeLatency = 25 * time.Second // a charge times out after 30
)

// Check refuses values that make no sense for a lesson.
func (o Options) Check(lesson course.Lesson) error {
	accounts := o.Bank.Accounts
	switch {
	case lesson.Workflow == "":
		return fmt.Errorf("%s/%s names no workflow to run: restore it from git or a fresh download", lesson.Name, manifest.File)
	case accounts < 1:
		return fmt.Errorf("the number of accounts must be at least 1, not %d", accounts)
	case !lesson.IsBatch() && accounts > maxOrders:
		return fmt.Errorf("lesson 1 runs at most %s orders, each a workflow. Batches begin in lesson 2", comma(maxOrders))
	case lesson.Input == manifest.List && accounts > estimate.MaxListedItems:
		return fmt.Errorf("lesson %d takes at most %s accounts, not %s.\n"+
			"Its input lists them all, and Temporal refuses a payload over 2 MiB.\n"+
			"Lesson 5 lifts the limit: it carries a cursor instead of the list.\n"+
			"For any size: go tool lab estimate --items %d --latency %v",
			lesson.Number, comma(estimate.MaxListedItems), comma(accounts), accounts, o.Bank.Latency)
	case accounts > sim.MaxAccounts:
		return fmt.Errorf("the simulated bank holds at most %s accounts, not %s", comma(sim.MaxAccounts), comma(accounts))
	case !lesson.IsBatch() && o.Bank.Latency > maxChargeLatency:
		return fmt.Errorf("lesson 1's latency is at most %v, not %v: each attempt at a charge times out after 30s", maxChargeLatency, o.Bank.Latency)
	case o.Bank.Latency < 0 || o.Bank.Latency > maxLatency:
		return fmt.Errorf("the latency must be from 0 to %v, not %v", maxLatency, o.Bank.Latency)
	case !(o.Bank.FailRate >= 0 && o.Bank.FailRate <= 1): // NaN fails both
		return fmt.Errorf("the fail rate is a share from 0 to 1, not %v", o.Bank.FailRate)
	case o.Concurrency < 0:
		return fmt.Errorf("the concurrency cannot be negative, as %d is", o.Concurrency)
	case o.Children < 0:
		return fmt.Errorf("the number of children cannot be negative, as %d is", o.Children)
	case o.Bank.MaxRate != 0 && !(o.Bank.MaxRate >= 1 && o.Bank.MaxRate <= maxRate):
		return fmt.Errorf("the rate must be from 1 to %s accounts a second, not %v", comma(maxRate), o.Bank.MaxRate)
	case o.Bank.MaxRate != 0 && !lesson.IsBatch():
		return errors.New("lesson 1 has no rate. Batches begin in lesson 2")
	case o.ChunksPerRun < 0:
		return fmt.Errorf("the chunks per run cannot be negative, as %d is", o.ChunksPerRun)
	case o.Workers < 0 || o.Workers > maxWorkers:
		return fmt.Errorf("the number of workers must be from 1 to %d, not %d", maxWorkers, o.Workers)
	case o.Bank.MaxInFlight < 0:
		return errors.New("the bank's limit of accounts in flight cannot be negative")
	case o.SlowBy < 0 || o.SlowAccount < 0 || o.SlowAccount >= accounts:
		return errors.New("the slow account must be one of the bank's, and its delay cannot be negative")
	case slices.ContainsFunc(o.Kills, func(k Kill) bool { return k.After < 0 || k.Settled < 0 || k.Heartbeats < 0 }):
		return errors.New("a kill cannot come before the start of the run")
	}
	for _, incident := range o.Incidents {
		if err := CheckIncident(lesson, incident); err != nil {
			return err
		}
	}
	return nil
}

// Estimate is what a batch lesson's solution is likely to cost. A Report has the measured figures.
func (o Options) Estimate(lesson course.Lesson) (found estimate.Estimate) {
	const defaultConcurrency = 100
	job := estimate.Job{
		Items: o.Bank.Accounts, Latency: o.Bank.Latency, Exact: !o.Bank.Spread, Rate: o.Bank.MaxRate,
		Concurrency: cmp.Or(o.Concurrency, defaultConcurrency), Children: max(o.Children, 1),
		Activities: estimate.CourseActivities, ChunksPerRun: o.ChunksPerRun,
	}
	for _, e := range job.All() {
		if e.Pattern == lesson.Pattern {
			found = e
		}
	}
	return found
}

// ForecastActions is about how many Actions a lesson's solution will take, for a warning beforehand.
func (o Options) ForecastActions(lesson course.Lesson) int {
	if lesson.IsBatch() {
		return int(o.Estimate(lesson).Actions)
	}
	const local, regular = 3, 4
	return (o.Bank.Accounts + 1) * (local + regular) // one order warms up
}

func comma(n int) string { return humanize.Comma(int64(n)) }
