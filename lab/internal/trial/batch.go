package trial

import (
	"context"
	"fmt"
	"strings"

	"temporallab/lab/bank"
	"temporallab/lab/history"
	"temporallab/lab/internal/manifest"
	"temporallab/lab/sim"
)

// batch is the job of lessons 2 to 5.
type batch struct {
	*run
	bank      *sim.Bank
	period    string
	timeline  *timeline
	execution execution
	result    bank.Result
}

// batchInput has the fields of all four lessons' inputs. Each reads its own.
type batchInput struct {
	Period       string
	Accounts     []bank.Account `json:",omitempty"`
	Concurrency  int            `json:",omitempty"`
	ChunksPerRun int            `json:",omitempty"`
}

func newBatch(r *run) *batch {
	// Lesson 2 names its children after the period, so no two runs may share one.
	return &batch{run: r, bank: sim.NewBank(r.Bank), period: "2027-01-" + r.id, timeline: newTimeline(r.Bank.Accounts)}
}

func (b *batch) world(busy func()) sim.World {
	return sim.World{Bank: watchedBank{Operations: b.bank, batch: b, busy: busy}, Payments: &sim.Payments{}}
}

func (b *batch) settled() int { return b.bank.Settled() }

func (b *batch) drive(ctx context.Context) (err error) {
	lesson := b.program.Lesson
	input := batchInput{Period: b.period, Concurrency: b.Concurrency, ChunksPerRun: b.ChunksPerRun}
	if lesson.Input == manifest.List {
		input.Accounts = b.bank.All()
	}
	b.execution, b.result, err = await[batchInput, bank.Result](ctx, b.run, b.id, lesson.Workflow, input)
	return explainEnd(err)
}

func (b *batch) measure(ctx context.Context, report *Report) error {
	audit := b.bank.Audit(b.period)
	report.Credited, report.Failed, report.Interest = audit.Credited, audit.Failed, audit.Interest
	report.Lost, report.CreditedTwice, report.Repeated = len(audit.Lost), len(audit.CreditedTwice), len(audit.Repeated)
	report.PeakInFlight = b.bank.Peak()
	report.Timeline = b.timeline.spans(b.began, func(n int) sim.Entry { return b.bank.Entry(b.period, n) })
	if report.Problem == "" {
		report.Result = &b.result
		report.Faults = faults(audit, b.result)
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

// faults holds a workflow's result against the ledger.
func faults(audit sim.Audit, result bank.Result) []string {
	found := []string{}
	for _, wrong := range []struct {
		what     string
		accounts []int
	}{
		{"Lost, neither credited nor filed as failed", audit.Lost},
		{"Credited twice", audit.CreditedTwice},
		{"Credited with the wrong amount", audit.WrongAmount},
		{"Filed as failed, with nothing wrong with the account", audit.WronglyFailed},
	} {
		if len(wrong.accounts) > 0 {
			found = append(found, wrong.what+": "+nameAccounts(wrong.accounts)+".")
		}
	}
	// Each run has a period of its own, so no earlier batch can have credited anything.
	if result.Credited != audit.Credited || result.Failed != audit.Failed || result.Interest != audit.Interest {
		found = append(found, fmt.Sprintf(
			"The workflow reports %s credited, %s failed and %s cents. The ledger has %s, %s and %s.",
			comma(result.Credited), comma(result.Failed), comma(int(result.Interest)),
			comma(audit.Credited), comma(audit.Failed), comma(int(audit.Interest))))
	}
	return found
}

func nameAccounts(accounts []int) string {
	const named = 3
	var ids []string
	for _, n := range accounts[:min(named, len(accounts))] {
		ids = append(ids, sim.ID(n))
	}
	if more := len(accounts) - named; more > 0 {
		return strings.Join(ids, ", ") + " and " + comma(more) + " more"
	}
	return strings.Join(ids, ", ")
}
