package sim

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"temporallab/lab/bank"
)

// These incidents strike every kind of call, so that no error path stays untried.
var (
	EveryCallRefused = atEveryFirstCall("is refused", func(_ context.Context, call Call) error {
		return fmt.Errorf("%s: %w", call.Method, bank.ErrUnavailable)
	})

	EveryCallHangs = atEveryFirstCall("never answers, and ends with its context's error", hang)

	EveryErrorIsLong = atEveryFirstCall("fails with 3 MB of text", func(context.Context, Call) error { return errLong() })

	KillAtEveryCall   = Incident{KillAtEveryCall: true, Story: "A worker dies during the first call of each method for each account."}
	DeployAtEveryCall = Incident{DeployAtEveryCall: true, Story: "A worker is stopped during the first call of each method for each account."}

	BookkeepingPanics = Incident{Story: "The bank's client panics once in each call of Paid and of RecordFailure.",
		plan: func(b *Bank, _ time.Duration) {
			b.InterceptFirst(func(_ context.Context, call Call) error {
				if call.Method == "Paid" || call.Method == "RecordFailure" {
					panic(panicText + "the reply of " + call.Method)
				}
				return nil
			})
		}}

	StrangeErrors = Incident{Lasts: 25 * time.Second, Story: "For {time} every call fails with an error of no known kind.",
		plan: func(b *Bank, lasts time.Duration) {
			until := time.Now().Add(lasts)
			b.Intercept(func(context.Context, Call) error {
				if time.Now().Before(until) {
					return errors.New("502 Bad Gateway")
				}
				return nil
			})
		}}

	LongHistory = Incident{SuggestsNewRun: true, Story: "The server suggests continue-as-new from {time} into each run."}
)

// These incidents test the timeouts.
var (
	SilentOutage = Incident{Lasts: time.Hour, Story: "For {time} no call gets an answer, so each one times out.",
		plan: func(b *Bank, lasts time.Duration) {
			var until atomic.Pointer[time.Time]
			b.Intercept(func(ctx context.Context, call Call) error {
				if call.Account == b.Accounts/2 {
					until.CompareAndSwap(nil, new(time.Now().Add(lasts)))
				}
				if end := until.Load(); end != nil && time.Now().Before(*end) && call.Method != "ListAccounts" {
					return hang(ctx, call)
				}
				return nil
			})
		}}

	SlowCalls = Incident{Lasts: 50 * time.Second, Story: "Every call for an account takes {time}.",
		plan: func(b *Bank, lasts time.Duration) {
			b.Intercept(func(ctx context.Context, call Call) error {
				if call.Method == "ListAccounts" {
					return nil
				}
				return sleep(ctx, lasts)
			})
		}}

	Backlog = Incident{Kills: 1, Queued: true, Lasts: 20 * time.Hour,
		Story: "A worker dies, and for {time} no other takes its place. The activities wait in their task queue."}
)

// OutageOf is an outage from the start of the batch, of some methods or else of all.
func OutageOf(lasts time.Duration, methods ...string) Incident {
	story := "From the start, the bank is down for {time}."
	if len(methods) > 0 {
		story = "For {time} the bank answers every call but " + strings.Join(methods, " and ") + "."
	}
	return Incident{Lasts: lasts, Story: story, plan: func(b *Bank, lasts time.Duration) { b.DownFor(lasts, methods...) }}
}

var errLong = sync.OnceValue(func() error { return fmt.Errorf("%w: %s", bank.ErrUnavailable, strings.Repeat("blah ", 600_000)) })

func atEveryFirstCall(happens string, hook Hook) Incident {
	return Incident{
		Story: "The first call of each method for each account " + happens + ". The second works.",
		plan:  func(b *Bank, _ time.Duration) { b.InterceptFirst(hook) },
	}
}

func hang(ctx context.Context, _ Call) error {
	<-ctx.Done()
	return ctx.Err()
}
