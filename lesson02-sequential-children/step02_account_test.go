package children_test

// A child is an ordinary workflow, and can be tested with no parent. Each of an
// account's operations is an activity, so each is retried by itself and leaves
// its input and its result in the history.

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep02_AnAccountTakesSixActivitiesOrTenToThirteen(t *testing.T) {
	labtest.InMemory(t, "write the account's workflow", "account.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 20, Latency: time.Second})
		requireOneAtATime(step)
		var names []string
		for _, n := range []int{0, 3, 15} {
			before := len(step.Commands())
			interest, err := runAccount(step, b, n)
			step.Must(err)
			names = checkActivities(step, n, step.Commands()[before:])
			if paid := b.Entry(period, n).Paid; paid != b.Interest(n) || interest != paid {
				step.Failf("Account %d, with %d linked products, is owed %d cents. It was paid %d, and the workflow "+
					"returned %d.\n\nThe rate is Rate, plus BonusRate on the sum of the products' balances.",
					n, sim.LinkedProducts(n), b.Interest(n), paid, interest)
			}
		}

		b.Fail(3, 1)
		b.LoseReply(1)
		if _, err := runAccount(step, b, 1); err != nil {
			step.Failf("The bank timed out three times, and the workflow gave up.\n\nA temporary fault should not " +
				"stop a batch. Give each activity 5 attempts.")
		}

		b.Fail(1000, 4)
		if _, err := runAccount(step, b, 4); err == nil {
			step.Failf("The bank timed out every time, and the workflow completed.\n\nOnce the attempts are used up, return the error.")
		}

		b.Reject(2)
		if _, err := runAccount(step, b, 2); err == nil {
			step.Failf("The bank rejected an account, and its workflow completed.\n\nLet it fail. That is how " +
				"a person finds it in the Web UI, and how a later batch will know to try it again.")
		}

		for _, broken := range slices.Compact(names) {
			breakActivity(step, broken)
			if _, err := runAccount(step, b, 19); err == nil {
				step.Failf("The workflow completed although every attempt of %s failed.\n\nReturn each activity's "+
					"error, or an account is left wrong or half done, and looks finished.", broken)
			}
		}
	})
}

func checkActivities(step *labtest.Step, n int, commands []labtest.Command) (names []string) {
	for _, command := range commands {
		if command.Activity == nil {
			step.Failf("%s is not a regular activity.\n\nThis pattern is chosen for the server's record of each operation.", command.Name)
		}
		if timeout := command.Activity.StartToCloseTimeout; timeout < 10*time.Second || timeout > 2*time.Minute {
			step.Failf("%s has %v for each attempt (StartToCloseTimeout), and should have a minute.\n\nMuch less gives up on a "+
				"slow bank. After a worker's crash, the whole batch waits for this long.", command.Name, timeout)
		}
		names = append(names, command.Name)
	}
	if len(names) != sim.Operations(n) {
		step.Failf("Account %d, with %d linked products, takes %d activities. Yours ran %d:\n\n%s\n\nThe TODO lists them.",
			n, sim.LinkedProducts(n), sim.Operations(n), len(names), strings.Join(names, ", "))
	}
	for _, name := range names[:max(slices.Index(names, "CreditInterest"), 0)] {
		if name == "SendStatement" || name == "UpdateLinkedProducts" {
			step.Failf("%s ran before CreditInterest.\n\nIt announces a payment that may still fail.", name)
		}
	}
	return names
}

func requireOneAtATime(step *labtest.Step) {
	var running atomic.Int32
	step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
		if running.Add(1) > 1 {
			step.Failf("%s began while another activity was running.\n\nHere they go one at a time, which makes "+
				"the history the same on every run, so that you can predict it. Lesson 3 runs them together.", run.Name)
		}
		return nil
	})
	step.AfterActivity(func(labtest.ActivityRun) { running.Add(-1) })
}
