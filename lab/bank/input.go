package bank

import (
	"cmp"
	"fmt"
	"time"
)

// What a zero in Limits stands for.
const (
	DefaultCallTimeout = time.Minute
	DefaultDeadline    = 24 * time.Hour
)

// Limits say how long a batch waits for the bank. Embed them in its input. In
// JSON a duration is a number of nanoseconds.
type Limits struct {
	// CallTimeout is when one call is given up, to be tried again.
	CallTimeout time.Duration `json:",omitempty"`

	// Deadline is how long the batch goes on trying the same work. Then it fails.
	Deadline time.Duration `json:",omitempty"`
}

// CheckLimits refuses a limit that is too short to be meant.
func (l Limits) CheckLimits() error {
	tooShort := func(d time.Duration) bool { return d != 0 && d < 10*time.Millisecond }
	if tooShort(l.CallTimeout) || tooShort(l.Deadline) {
		return fmt.Errorf("a CallTimeout (%v) or a Deadline (%v) must be 0 for the default, or at least 10ms: "+
			"in JSON, one second is 1000000000", l.CallTimeout, l.Deadline)
	}
	return nil
}

// ForCall is the time for one call to the bank.
func (l Limits) ForCall() time.Duration { return cmp.Or(l.CallTimeout, DefaultCallTimeout) }

// ForAttempt is the StartToCloseTimeout of an activity that makes many calls. It
// is at least 30 minutes, and leaves room for a Teller whose every call is slow.
func (l Limits) ForAttempt() time.Duration { return 30 * max(l.CallTimeout, DefaultCallTimeout) }

// ForAllAttempts is the ScheduleToCloseTimeout of an activity. It is up to a minute
// past the Deadline, because Temporal gives up as soon as the next retry would not fit.
func (l Limits) ForAllAttempts() time.Duration {
	deadline := cmp.Or(l.Deadline, DefaultDeadline)
	return deadline + min(deadline, time.Minute)
}

// CheckPeriod accepts one spelling of each month. The period is part of every
// idempotency key, so a rerun for "2027-1" would pay "2027-01" a second time.
func CheckPeriod(period string) error {
	if _, err := time.Parse("2006-01", period); err != nil {
		return fmt.Errorf("the Period must be a year and a month, written as 2027-01, not %q", clip(period, 40))
	}
	return nil
}

// Distinct keeps the first mention of each account, in order. The bank would
// pay a repeat only once, but a result would count it twice.
func Distinct(accounts []Account) []Account {
	var kept []Account
	seen := map[string]bool{} // looked up and never ranged over, so safe in a workflow
	for _, account := range accounts {
		if !seen[account.ID] {
			seen[account.ID] = true
			kept = append(kept, account)
		}
	}
	return kept
}
