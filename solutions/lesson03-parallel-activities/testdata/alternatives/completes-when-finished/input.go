package parallel

import (
	"cmp"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// BatchInput is a batch, or what is left of one.
type BatchInput struct {
	Period   string // such as "2027-01"
	Accounts []bank.Account

	// Concurrency is the window: how many activities may be pending at once.
	// 0 means a default, and a value near the server's limit is lowered.
	Concurrency int

	// AccountsPerRun is the most accounts that a run takes before it continues
	// as new. 0 means a default.
	AccountsPerRun int

	// Limits say how long to wait for one call, and how long to try one account.
	bank.Limits

	// Totals is what earlier runs have done. Leave it empty to start a batch.
	Totals bank.Result

	// Witnesses are chosen by the first run, from the whole list, because a later run's
	// own accounts may all be stuck. Leave it empty to start a batch.
	Witnesses []string `json:",omitempty"`
}

func (in BatchInput) validate() error {
	var fault string
	switch err := cmp.Or(bank.CheckPeriod(in.Period), in.CheckLimits()); {
	case err != nil:
		fault = err.Error()
	case in.Concurrency < 0:
		fault = "Concurrency is negative"
	case in.AccountsPerRun < 0:
		fault = "AccountsPerRun is negative"
	default:
		return nil
	}
	return temporal.NewNonRetryableApplicationError(fault, "InvalidInput", nil)
}
