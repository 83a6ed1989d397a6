package children

import "temporallab/lab/todo"

// Step 16 kills a worker just after the bank has paid an account, and before the
// server knows about the payment. Another worker then finishes the batch.
//
// TODO (step 16): replace each guess with a number, and remove the import.
const (
	// ProfileLoadsAfterKill is how often the bank's LoadProfile is called for that account, in
	// total.
	ProfileLoadsAfterKill = todo.Guess

	// CreditCallsAfterKill is how often the bank's Credit is called for that account, in total.
	CreditCallsAfterKill = todo.Guess
)
