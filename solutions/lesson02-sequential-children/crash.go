package children

// Step 16 kills a worker just after the bank has paid an account, and before the
// server has heard of that. Another worker then finishes the batch.
const (
	// ProfileLoadsAfterKill is how often the bank's LoadProfile is called for that account, in all.
	ProfileLoadsAfterKill = 1

	// CreditCallsAfterKill is how often the bank's Credit is called for it, in all.
	CreditCallsAfterKill = 2
)
