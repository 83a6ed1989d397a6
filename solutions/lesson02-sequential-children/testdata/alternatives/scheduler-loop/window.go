package children

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// batch is one run. It keeps its BatchInput up to date, to hand it to the next.
type batch struct {
	BatchInput

	open    []*job
	started bool  // this run has tried an account
	taken   int   // accounts that count towards ItemsPerExecutionLimit
	changed bool  // run must look again
	fatal   error // why the batch must fail
}

// job is one try at one account.
type job struct {
	account bank.Account
	note    Note
	alone   bool // nothing else may start beside it
	waiting bool // for a person, so it has given up its place
}

func newBatch(ctx workflow.Context, input BatchInput) *batch {
	b := &batch{BatchInput: input}
	b.Accounts = bank.Distinct(b.Accounts)
	if b.Notes == nil {
		b.Notes = map[string]Note{}
	}
	if b.Health.MovedAt.IsZero() {
		b.Health.MovedAt = workflow.Now(ctx)
	}
	return b
}

// run starts jobs until this run should end, and returns when none is open.
func (b *batch) run(ctx workflow.Context) {
	lasting, _ := workflow.NewDisconnectedContext(ctx)
	workflow.Go(lasting, b.listen)

	jobs, cancelJobs := workflow.WithCancel(ctx)
	for ctx.Err() == nil && b.fatal == nil {
		b.changed = false
		if b.overdue(ctx) {
			b.fatal = fmt.Errorf("no account was finished within the deadline of %v: %s", b.deadline(), b.Health.LastError)
			break
		}
		for b.hasRoom(ctx) && !b.readyAt().After(workflow.Now(ctx)) {
			b.start(jobs)
		}
		if b.over(ctx) {
			break
		}
		b.awaitChange(ctx)
	}

	// The next run could not wait for these children, so they end with this one.
	cancelJobs()
	_ = workflow.Await(lasting, func() bool { return len(b.open) == 0 }) // cannot be cancelled
}

func (b *batch) working() (n int) {
	for _, j := range b.open {
		if !j.waiting {
			n++
		}
	}
	return n
}

// full reports whether the next account belongs to the next run.
func (b *batch) full(ctx workflow.Context) bool {
	if b.started && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
		return true
	}
	// Parked accounts are exempt, or they would wait for each other's approvals.
	return !b.Notes[b.Accounts[0].ID].Parked && b.taken >= cmp.Or(b.ItemsPerExecutionLimit, defaultItemsPerExecution)
}

func (b *batch) hasRoom(ctx workflow.Context) bool {
	if len(b.Accounts) == 0 || b.full(ctx) {
		return false
	}
	if b.nextGoesAlone() {
		return b.working() == 0
	}
	blocked := slices.ContainsFunc(b.open, func(j *job) bool { return j.alone && !j.waiting })
	return !blocked && b.working() < max(b.Children, 1)
}

// nextGoesAlone spares a bank that is down, and keeps our own load from making an account look stuck.
func (b *batch) nextGoesAlone() bool {
	return b.Health.Pauses > 0 || b.Notes[b.Accounts[0].ID].Strikes > 0
}

// readyAt is when the next account may start.
func (b *batch) readyAt() time.Time {
	if at := b.Notes[b.Accounts[0].ID].RetryAt; at.After(b.Health.ResumeAt) {
		return at
	}
	return b.Health.ResumeAt
}

// over reports whether this run has nothing more to do.
func (b *batch) over(ctx workflow.Context) bool {
	if len(b.Accounts) == 0 {
		return len(b.open) == 0
	}
	if !b.full(ctx) || b.working() > 0 {
		return false
	}
	// To close waiting children is worth it only for accounts that would not wait too.
	return len(b.open) == 0 || slices.ContainsFunc(b.Accounts, func(a bank.Account) bool { return !b.Notes[a.ID].Parked })
}

// awaitChange sets a timer only in trouble, so a healthy batch's history has none.
func (b *batch) awaitChange(ctx workflow.Context) {
	var wake time.Time
	if b.onTheClock() {
		wake = b.Health.MovedAt.Add(b.deadline())
	}
	if b.hasRoom(ctx) && (wake.IsZero() || b.readyAt().Before(wake)) {
		wake = b.readyAt()
	}
	// The only error is a cancellation, which run looks for itself.
	changed := func() bool { return b.changed }
	if wake.IsZero() {
		_ = workflow.Await(ctx, changed)
		return
	}
	ctx, stopTimer := workflow.WithCancel(ctx)
	defer stopTimer()
	_, _ = workflow.AwaitWithTimeout(ctx, max(wake.Sub(workflow.Now(ctx)), time.Millisecond), changed)
}

func (b *batch) start(ctx workflow.Context) {
	account := b.Accounts[0]
	j := &job{account: account, note: b.Notes[account.ID], alone: b.nextGoesAlone()}
	counted := !j.note.Parked
	if counted {
		b.taken++
	}
	delete(b.Notes, account.ID)
	b.Accounts, b.open, b.started = b.Accounts[1:], append(b.open, j), true

	workflow.Go(ctx, func(ctx workflow.Context) {
		if finished := b.work(ctx, j); !finished {
			b.Accounts = append(b.Accounts, account)
			b.Notes[account.ID] = j.note
			if counted {
				b.taken--
			}
		}
		b.open = slices.DeleteFunc(b.open, func(other *job) bool { return other == j })
		b.changed = true
	})
}

// listen follows which children wait for a person.
func (b *batch) listen(ctx workflow.Context) {
	notices := workflow.GetSignalChannel(ctx, noticeSignal)
	for {
		var n notice
		notices.Receive(ctx, &n)
		if i := slices.IndexFunc(b.open, func(j *job) bool { return j.account.ID == n.AccountID }); i >= 0 {
			b.open[i].waiting, b.open[i].note.Approved = n.Approved == nil, n.Approved
			b.Health.MovedAt = workflow.Now(ctx) // a person's time is not the bank's
			b.changed = true
		}
	}
}
