package sim

import (
	"context"
	"slices"
	"sync"
)

// Call is a call to the bank.
type Call struct {
	Method  string
	Period  string
	Account int // -1 if the call is not about one account

	subject string // the key or the cursor of such a call
}

// Hook runs before the bank answers a call, on the caller's goroutine. An error from it is the call's answer.
type Hook func(context.Context, Call) error

// Intercept adds a hook for every call.
func (b *Bank) Intercept(hook Hook) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hooks = append(b.hooks, hook)
}

// InterceptFirst adds a hook for the first call of each method for each account, key or cursor.
func (b *Bank) InterceptFirst(hook Hook) {
	var seen sync.Map
	b.Intercept(func(ctx context.Context, call Call) error {
		if _, again := seen.LoadOrStore(call, true); again {
			return nil
		}
		return hook(ctx, call)
	})
}

// Observe has every call shown to observer before the bank answers it, on the
// caller's goroutine. The observer may change the script, or block.
func (b *Bank) Observe(observer func(Call)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.observer = observer
}

type cue struct {
	settled int
	act     func()
}

// When calls act once, ahead of the first call that finds so many accounts settled.
func (b *Bank) When(settled int, act func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cues = append(b.cues, cue{settled, act})
}

func (b *Bank) dueCues() (due []cue) {
	b.cues = slices.DeleteFunc(b.cues, func(c cue) bool {
		isDue := c.settled <= b.settled()
		if isDue {
			due = append(due, c)
		}
		return isDue
	})
	return due
}

// Calls is how many calls the bank has had, failed ones included.
func (b *Bank) Calls() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.calls
}

// Refused is how many of them it has answered with bank.ErrUnavailable.
func (b *Bank) Refused() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.refused
}
