package children

import (
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"
)

// waitSignal carries a waitNotice from a child to its parent.
const waitSignal = "waiting"

// waitNotice says that a child has begun, or has ended, its wait for a person.
type waitNotice struct {
	AccountID string
	Waiting   bool
}

// tellParent ignores errors: a parent that is gone must not stop an approval.
func tellParent(ctx workflow.Context, notice waitNotice) {
	if parent := workflow.GetInfo(ctx).ParentWorkflowExecution; parent != nil {
		_ = workflow.SignalExternalWorkflow(ctx, parent.ID, parent.RunID, waitSignal, notice).Get(ctx, nil)
	}
}

// slot is an account that this run has open.
type slot struct {
	accountID string
	waiting   bool // for a person
	alone     bool // no other account may start while this one works
}

// run starts accounts until the run is over. It leaves no child open.
func (b *batch) run(ctx workflow.Context) {
	workflow.Go(ctx, b.receiveNotices)
	childCtx, cancelChildren := workflow.WithCancel(ctx)
	for b.awaitTurn(ctx) {
		b.start(childCtx, b.take())
	}

	// Unless the batch has stopped, only children that wait for a person are still open.
	cancelChildren()
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	_ = workflow.Await(ctx, func() bool { return len(b.open) == 0 })
}

// awaitTurn waits until the next account may start. It returns false if the run is over.
func (b *batch) awaitTurn(ctx workflow.Context) bool {
	ready := func() bool { return b.over(ctx) || b.hasRoom(ctx) }
	_ = workflow.Await(ctx, ready) // over reports a cancellation
	if b.Trouble.Pause > 0 && !b.over(ctx) {
		_, _ = workflow.AwaitWithTimeout(ctx, b.Trouble.Pause, func() bool { return b.Trouble.Pause == 0 || b.over(ctx) })
		_ = workflow.Await(ctx, ready)
	}
	return !b.over(ctx)
}

func (b *batch) over(ctx workflow.Context) bool {
	switch {
	case ctx.Err() != nil || b.err != nil:
		return true
	case len(b.open) == 0:
		return b.left() == 0 || b.full(ctx)
	}
	// To close waiting children only for other waiting children would go on without end.
	othersLeft := len(b.Accounts) > 0 || slices.ContainsFunc(b.Later, func(t Task) bool { return !t.Postponed })
	return b.full(ctx) && b.working() == 0 && othersLeft
}

func (b *batch) hasRoom(ctx workflow.Context) bool {
	switch {
	case b.left() == 0 || b.full(ctx):
		return false
	case slices.ContainsFunc(b.open, func(s *slot) bool { return s.alone && !s.waiting }):
		return false
	case b.Trouble.Pause > 0, len(b.Accounts) == 0 && b.Later[0].lastTry():
		// One child is enough to see an outage end. And an account's last try must not
		// fail because our other children keep the bank busy.
		return b.working() == 0
	}
	return b.working() < max(b.Children, 1)
}

// working counts the open accounts that do not wait for a person.
func (b *batch) working() (n int) {
	for _, s := range b.open {
		if !s.waiting {
			n++
		}
	}
	return n
}

// start tries an account in the background. Then it is either counted, or put into Later.
func (b *batch) start(ctx workflow.Context, task Task) {
	s := &slot{accountID: task.AccountID, alone: task.lastTry()}
	b.open = append(b.open, s)
	workflow.Go(ctx, func(ctx workflow.Context) {
		result, err := b.try(ctx, &task)
		s.waiting = false
		task.Postponed = ctx.Err() != nil
		if err == nil {
			b.noteFinished(task, result)
		} else {
			if !task.Postponed {
				if err := b.noteFailure(ctx, &task, err); err != nil && b.err == nil {
					b.err = err
				}
			}
			b.Later = append(b.Later, task)
		}
		b.open = slices.DeleteFunc(b.open, func(other *slot) bool { return other == s })
	})
}

func (b *batch) receiveNotices(ctx workflow.Context) {
	notices := workflow.GetSignalChannel(ctx, waitSignal)
	for {
		var notice waitNotice
		notices.Receive(ctx, &notice)
		for _, s := range b.open {
			if s.accountID == notice.AccountID {
				s.waiting = notice.Waiting
				if !s.waiting {
					b.Trouble.Since = time.Time{} // the wait does not count towards the deadline
				}
			}
		}
	}
}
