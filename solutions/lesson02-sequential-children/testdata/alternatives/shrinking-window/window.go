package children

import (
	"cmp"
	"slices"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// waitingSignal carries a waitNotice from a child to its parent.
const waitingSignal = "waiting"

type waitNotice struct {
	AccountID string
	Waiting   bool
}

// tellParent lets the batch give a waiting child's place to another account.
func tellParent(ctx workflow.Context, notice waitNotice) {
	if parent := workflow.GetInfo(ctx).ParentWorkflowExecution; parent != nil {
		// The account does not depend on the signal, so it goes on even if the parent is gone.
		_ = workflow.SignalExternalWorkflow(ctx, parent.ID, parent.RunID, waitingSignal, notice).Get(ctx, nil)
	}
}

// turn is one try at one account.
type turn struct {
	account bank.Account
	cancel  workflow.CancelFunc
	waiting bool // for an approval
	crowded bool // another account was worked on at the same time
}

// run keeps the window full, until the batch is done or this run should end. It leaves no child
// open.
func (b *batch) run(ctx workflow.Context) error {
	workflow.Go(ctx, b.listen)
	for {
		err := workflow.Await(ctx, func() bool { return b.err != nil || b.canStart(ctx) || b.canEnd(ctx) })
		if err != nil || ctx.Err() != nil || b.err != nil || !b.canStart(ctx) {
			break
		}
		b.start(ctx)
	}
	for _, t := range b.open {
		t.cancel()
	}
	patient, _ := workflow.NewDisconnectedContext(ctx)
	err := workflow.Await(patient, func() bool { return len(b.open) == 0 })
	return cmp.Or(ctx.Err(), b.err, err)
}

func (b *batch) canStart(ctx workflow.Context) bool {
	return len(b.Accounts) > 0 && !b.full(ctx) && b.working() < b.window
}

// canEnd reports whether the run has no more work. Children that wait for approval keep it open,
// unless they would delay other accounts. They may delay parked ones: otherwise every run would
// cancel one group of waiting children only to start another.
func (b *batch) canEnd(ctx workflow.Context) bool {
	if len(b.open) == 0 {
		return true
	}
	return b.working() == 0 && b.full(ctx) &&
		slices.ContainsFunc(b.Accounts, func(a bank.Account) bool { return !b.Notes[a.ID].Parked })
}

// full reports whether this run must start no more children.
func (b *batch) full(ctx workflow.Context) bool {
	return b.started >= cmp.Or(b.ItemsPerExecutionLimit, defaultItemsPerExecution) ||
		(b.started > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested())
}

func (b *batch) working() (n int) {
	for _, t := range b.open {
		if !t.waiting {
			n++
		}
	}
	return n
}

// start gives the next account a turn.
func (b *batch) start(ctx workflow.Context) {
	ctx, cancel := workflow.WithCancel(ctx)
	t := &turn{account: b.Accounts[0], cancel: cancel}
	b.Accounts = b.Accounts[1:]
	b.started++
	b.open = append(b.open, t)
	b.markCrowded()
	workflow.Go(ctx, func(ctx workflow.Context) {
		err := b.work(ctx, t)
		b.err = cmp.Or(b.err, err)
		b.open = slices.DeleteFunc(b.open, func(other *turn) bool { return other == t })
	})
}

// listen keeps track of which children wait for approval.
func (b *batch) listen(ctx workflow.Context) {
	notices := workflow.GetSignalChannel(ctx, waitingSignal)
	for {
		var notice waitNotice
		notices.Receive(ctx, &notice)
		for _, t := range b.open {
			if t.account.ID == notice.AccountID {
				t.waiting = notice.Waiting
			}
		}
		b.markCrowded()
	}
}

func (b *batch) markCrowded() {
	if b.working() < 2 {
		return
	}
	for _, t := range b.open {
		t.crowded = t.crowded || !t.waiting
	}
}
