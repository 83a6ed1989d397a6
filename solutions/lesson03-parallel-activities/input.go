package parallel

import (
	"cmp"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// These decide which commands a run issues. To change one while batches are
// running, use workflow.GetVersion.
const (
	defaultWindow = 100

	// maxWindow is half of the server's limit on pending activities. It also keeps
	// the commands of the first workflow task far below their limit of 4 MiB.
	maxWindow = 1000

	// defaultAccountsPerRun makes a history of at most 6,005 events.
	defaultAccountsPerRun = 1000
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

	bank.Limits

	// These come from earlier runs. Leave them empty to start a batch.
	Totals    bank.Result
	Witnesses []string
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

func (in BatchInput) window() int {
	return min(cmp.Or(in.Concurrency, defaultWindow), maxWindow)
}

func (in BatchInput) runLimit() int {
	return cmp.Or(in.AccountsPerRun, defaultAccountsPerRun)
}

// spares are the accounts that start last. They are for a first window in which
// Credit fails for every account, so that none is paid and none makes room for another.
func (in BatchInput) spares() []string {
	const few = 3
	if in.Totals.Credited > 0 || len(in.Accounts) <= in.window() {
		return nil
	}
	return bank.Witnesses(in.Accounts[max(len(in.Accounts)-few, in.window()):])
}
