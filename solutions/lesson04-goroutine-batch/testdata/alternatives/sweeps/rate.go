package pool

import (
	"context"
	"fmt"

	"golang.org/x/time/rate"

	"temporallab/lab/bank"
)

// newLimiter returns nil for no limit. A burst of one spreads the calls evenly.
func newLimiter(perSecond float64) *rate.Limiter {
	if perSecond <= 0 {
		return nil
	}
	return rate.NewLimiter(rate.Limit(perSecond), 1)
}

// paced makes a bank keep to a rate, so that retries and witnesses count too.
// Give it a guarded bank, or the wait would use up the call's timeout. Calls
// that are still waiting when open ends are not made.
func paced(open context.Context, b bank.Bank, limiter *rate.Limiter) bank.Bank {
	if limiter == nil {
		return b
	}
	return pacedBank{Bank: b, open: open, limiter: limiter}
}

type pacedBank struct {
	bank.Bank
	open    context.Context
	limiter *rate.Limiter
}

// InterestDue is the call that waits, because every try at an account begins with it.
func (b pacedBank) InterestDue(ctx context.Context, period, accountID string) (bank.Cents, error) {
	if err := b.limiter.Wait(b.open); err != nil {
		// A Teller takes ErrUnavailable to say nothing about the account.
		return 0, fmt.Errorf("%w: wait for the rate limit: %v", bank.ErrUnavailable, err)
	}
	return b.Bank.InterestDue(ctx, period, accountID)
}
