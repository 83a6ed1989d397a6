package children

import "go.temporal.io/sdk/workflow"

// MaxChildren is far below the server's limit of 2,000 pending children.
const MaxChildren = 400

// waitingSignal tells the batch that an account waits for a person. It carries the account's ID.
const waitingSignal = "waiting"

// window limits how many accounts are worked on at once.
type window struct {
	size   int
	used   int
	places map[string]int // what each account in progress holds, which is 0 once it waits

	// untilClosing is cancelled when only waiting accounts keep the run from ending.
	untilClosing workflow.Context
	closing      workflow.CancelFunc
}

func openWindow(ctx workflow.Context, size int) *window {
	w := &window{size: max(size, 1), places: map[string]int{}}
	w.untilClosing, w.closing = workflow.WithCancel(ctx)
	workflow.Go(ctx, func(ctx workflow.Context) {
		for {
			var accountID string
			workflow.GetSignalChannel(ctx, waitingSignal).Receive(ctx, &accountID)
			w.free(accountID)
		}
	})
	return w
}

// giveUpPlace is for a child. If the signal fails, the batch has ended and needs no place.
func giveUpPlace(ctx workflow.Context, accountID string) {
	if parent := workflow.GetInfo(ctx).ParentWorkflowExecution; parent != nil {
		_ = workflow.SignalExternalWorkflow(ctx, parent.ID, parent.RunID, waitingSignal, accountID).Get(ctx, nil)
	}
}

func (w *window) hasRoom(places int) bool { return w.used+places <= w.size }

func (w *window) isEmpty() bool { return len(w.places) == 0 }

// start does one account's work in a workflow goroutine.
func (w *window) start(ctx workflow.Context, accountID string, places int, work func(workflow.Context)) {
	w.places[accountID] = places
	w.used += places
	workflow.Go(ctx, func(ctx workflow.Context) {
		work(ctx)
		w.free(accountID)
		delete(w.places, accountID)
	})
}

func (w *window) free(accountID string) {
	if places := w.places[accountID]; places > 0 {
		w.used -= places
		w.places[accountID] = 0
	}
}

// close lets the accounts at work finish, and then cancels those that wait if postpone says so.
// A batch that is failing leaves the rest to the ParentClosePolicy.
func (w *window) close(ctx workflow.Context, postpone, failing func() bool) {
	ctx, _ = workflow.NewDisconnectedContext(ctx) // so that Await cannot fail
	_ = workflow.Await(ctx, func() bool { return w.used == 0 })
	if postpone() {
		w.closing()
	}
	_ = workflow.Await(ctx, func() bool { return w.isEmpty() || failing() })
}
