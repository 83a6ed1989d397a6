package pool

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"temporallab/lab/bank"
)

// Concurrency limits how many calls are in flight. Most services also limit how many
// may begin each second, and a fast service reaches that limit with few calls in flight.

// pace limits b to perSecond accounts a second, if that is not 0. Calls that still wait for their
// turn fail when stop is closed.
func pace(b bank.Bank, perSecond float64, stop <-chan struct{}) bank.Bank {
	if perSecond == 0 {
		return b
	}
	return pacedBank{Bank: b, limiter: rate.NewLimiter(rate.Limit(perSecond), 1), stop: stop}
}

type pacedBank struct {
	bank.Bank
	limiter *rate.Limiter
	stop    <-chan struct{}
}

// InterestDue begins every try at an account, so retries and witnesses wait for their turn too.
func (b pacedBank) InterestDue(ctx context.Context, period, accountID string) (bank.Cents, error) {
	// Not limiter.Wait: that fails at once if the turn comes after the attempt's deadline.
	select {
	case <-time.After(b.limiter.Reserve().Delay()):
		return b.Bank.InterestDue(ctx, period, accountID)
	case <-b.stop:
		// With this error, a Teller does not blame the account.
		return 0, fmt.Errorf("%w: the attempt is ending", bank.ErrUnavailable)
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}
