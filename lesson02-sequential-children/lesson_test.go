package children_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestMain(m *testing.M) {
	labtest.Main(m, labtest.Lesson{
		TaskQueue:     children.TaskQueue,
		WorkerOptions: children.WorkerOptions,
		Register:      func(r worker.Registry, world sim.World) { children.Register(r, world.Bank) },
	})
}

const period = "2027-01"

// account names account n. Accounts 3, 7, 11 and 15 have one to four linked products.
func account(n int) children.AccountInput {
	return children.AccountInput{Period: period, AccountID: sim.ID(n)}
}

// batchOf lists the given accounts, or all of the bank's if none is given.
func batchOf(b *sim.Bank, numbers ...int) children.BatchInput {
	if len(numbers) == 0 {
		return children.BatchInput{Period: period, Accounts: b.All()}
	}
	input := children.BatchInput{Period: period}
	for _, n := range numbers {
		input.Accounts = append(input.Accounts, b.Account(n))
	}
	return input
}

// runAccount runs one account's workflow in memory, with no parent.
func runAccount(step *labtest.Step, b *sim.Bank, n int) (interest bank.Cents, err error) {
	env := step.NewWorkflowEnv(sim.World{Bank: b})
	env.ExecuteWorkflow(children.InterestAccrualAccount, account(n))
	err = env.GetWorkflowResult(&interest)
	return interest, err
}

// runBatch runs a batch in memory, through all of its runs.
func runBatch(step *labtest.Step, b *sim.Bank, input children.BatchInput) labtest.Chain[children.BatchInput] {
	return labtest.RunChain(step, sim.World{Bank: b}, children.InterestAccrualBatch, input, nil)
}

// breakActivity makes every attempt of one activity fail as in an outage, and lets any other work.
func breakActivity(step *labtest.Step, name string) {
	step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
		if run.Name == name {
			return fmt.Errorf("%s: %w", name, bank.ErrUnavailable)
		}
		return nil
	})
}

// meet runs a batch of all the bank's accounts in simulated time, while incidents happen to it.
func meet(step *labtest.Step, b *sim.Bank, limits bank.Limits, incidents ...sim.Incident) labtest.Outcome {
	input := func() children.BatchInput { return labtest.With(step, batchOf(b), limits) }
	return labtest.Meet(step, b, children.InterestAccrualBatch, input, incidents...)
}

// impatient gives a batch a short deadline, once step 13 has given its input one.
func impatient(step *labtest.Step, input children.BatchInput) children.BatchInput {
	return labtest.With(step, input, bank.Limits{Deadline: time.Minute})
}

// drill holds the incidents that all four batches share.
func drill(step *labtest.Step) labtest.Drill {
	return labtest.NewDrill(step, children.InterestAccrualBatch)
}
