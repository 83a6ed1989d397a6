package pool

import (
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

// newLimiter hands out so many turns a second, or any number if that is 0.
func newLimiter(perSecond float64) *rate.Limiter {
	if perSecond == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	// A burst comes on top of the rate, so it is small: enough to make up for a timer that fires late.
	limiter := rate.NewLimiter(rate.Limit(perSecond), 1+int(perSecond/20))
	limiter.AllowN(time.Now(), limiter.Burst()) // start empty: another pool may have had a turn a moment ago
	return limiter
}

// CheckRate refuses a rate at which a batch could not move.
func CheckRate(perSecond float64) error {
	const slowest = 0.01
	if perSecond != 0 && perSecond < slowest {
		return fmt.Errorf("the Rate is %v accounts a second. It must be at least %v, or 0 for no limit", perSecond, slowest)
	}
	return nil
}
