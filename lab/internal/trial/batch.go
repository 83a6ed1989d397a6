package trial

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"

	"temporallab/lab/bank"
	"temporallab/lab/history"
	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/manifest"
	"temporallab/lab/sim"
)

// batch is the job of lessons 2 to 5.
type batch struct {
	*run
	bank         *sim.Bank
	period       string
	timeline     *timeline
	execution    execution
	result       bank.Result
	rightFailure string
}

// batchInput has the fields of all four lessons' inputs. Each reads its own.
type batchInput struct {
	Period       string
	Accounts     []bank.Account `json:",omitempty"`
	Concurrency  int            `json:",omitempty"`
	ChunksPerRun int            `json:",omitempty"`
	Children     int            `json:",omitempty"`
	Rate         float64        `json:",omitempty"`
	bank.Limits
}

func newBatch(r *run) *batch {
	b := &batch{run: r, bank: sim.NewBank(r.Bank), period: newPeriod(), timeline: newTimeline(r.Bank.Accounts)}
	deploys, kills := b.bank.Plan(r.Incidents...)
	r.schedules = append(r.schedules, spread(deploys, r.Bank.Accounts, true), spread(kills, r.Bank.Accounts, false))
	return b
}

// Periods are the months from the year 3000 to 9999, in turn from a random one.
const periods = 7000 * 12

var (
	firstPeriod = rand.Int64N(periods)
	periodsUsed atomic.Int64
)

// newPeriod gives each run its own, because lesson 2 names its children after the period.
func newPeriod() string {
	month := (firstPeriod + periodsUsed.Add(1)) % periods
	return fmt.Sprintf("%d-%02d", 3000+month/12, month%12+1)
}

func (b *batch) world(busy func()) sim.World {
	return sim.World{Bank: watchedBank{Operations: b.bank, batch: b, busy: busy}, Payments: &sim.Payments{}}
}

func (b *batch) settled() int { return b.bank.Settled() }

func (b *batch) drive(ctx context.Context) (err error) {
	lesson := b.program.Lesson
	input := batchInput{Period: b.period, Concurrency: b.Concurrency, ChunksPerRun: b.ChunksPerRun, Children: b.Children, Rate: b.Bank.MaxRate}
	input.CallTimeout = b.CallTimeout
	if slowest := 6*b.Bank.Latency + b.SlowBy; slowest > input.ForCall() {
		input.CallTimeout = slowest
	}
	if lesson.Input == manifest.List {
		input.Accounts = b.bank.All()
	}
	b.execution, b.result, err = await[batchInput, bank.Result](ctx, b.run, b.id, lesson.Workflow, input)
	if phrase := b.mustSay(); phrase != "" && workflowEnded(err) && strings.Contains(err.Error(), phrase) {
		b.rightFailure = explain.Plainly(err.Error())
		return nil
	}
	return b.explainEnd(ctx, b.execution, err)
}

func (b *batch) measure(ctx context.Context, report *Report) error {
	audit := b.bank.Audit(b.period)
	report.Credited, report.Failed, report.Interest = audit.Credited, audit.Failed, audit.Interest
	report.Lost, report.CreditedTwice, report.Repeated = len(audit.Lost), len(audit.CreditedTwice), len(audit.Repeated)
	report.PeakInFlight = b.bank.Peak()
	report.Timeline = b.timeline.spans(b.began, func(n int) sim.Entry { return b.bank.Entry(b.period, n) })
	report.Unknown, report.RefusedCalls, report.LongestPause = audit.Unknown, b.bank.Refused(), b.bank.LongestPause().Seconds()
	switch {
	case b.rightFailure != "":
		// The batch has said that it did not finish, so the rest is not lost.
		report.RightFailure, report.Lost = b.rightFailure, 0
	case report.Problem == "":
		report.Result = &b.result
		if b.mustSay() != "" {
			report.Faults = append(report.Faults, "This trouble will not pass, so the batch must fail. It ended as Completed.")
		}
		for _, fault := range b.bank.Judge(b.period, b.result) {
			report.Faults = append(report.Faults, fault.What)
		}
	}

	counts, err := b.count(ctx, b.execution)
	report.addCounts(counts)
	return err
}

// count adds up all that some workflows led to.
func (r *run) count(ctx context.Context, executions ...execution) (history.Counts, error) {
	var runs []history.Run
	for _, e := range executions {
		if e == (execution{}) {
			continue
		}
		fetched, err := history.Fetch(ctx, r.target.client, e.workflowID, e.firstRunID)
		if err != nil {
			return history.Counts{}, err
		}
		runs = append(runs, fetched...)
	}
	return history.Count(runs...), nil
}
