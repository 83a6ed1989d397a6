package labtest

import (
	"temporallab/lab/bank"
	"temporallab/lab/sim"
)

// CheckLedger ends the step unless the bank's ledger shows every account dealt
// with exactly once, and the batch's result says the same.
func (s *Step) CheckLedger(b *sim.Bank, period string, result bank.Result) {
	audit := b.Audit(period)
	switch {
	case len(audit.CreditedTwice) > 0:
		s.Failf("The ledger shows %s credited twice.\n\nWork is repeated after any retry or crash. Only an "+
			"idempotency key that is the same each time, made of the period and the account, makes that harmless.",
			Accounts(audit.CreditedTwice))
	case len(audit.Lost) > 0:
		s.Failf("The batch reported success, but the ledger shows %s lost: never credited, and not filed with "+
			"RecordFailure either.\n\nThose customers get no interest, and nobody is told.", Accounts(audit.Lost))
	case len(audit.WrongAmount) > 0:
		n := audit.WrongAmount[0]
		s.Failf("The wrong amount was credited to %s. Account %d got %d cents, and is owed %d.",
			Accounts(audit.WrongAmount), n, b.Entry(period, n).Paid, b.Interest(n))
	case len(audit.WronglyFailed) > 0:
		s.Failf("The batch filed %s as failed, though the bank never rejected them.\n\nOnly bank.ErrRejected "+
			"speaks about an account. A timeout, an outage or a cancellation does not, and those customers "+
			"are still owed their interest.", Accounts(audit.WronglyFailed))
	}

	credited := result.Credited + result.AlreadyCredited
	// The result cannot know what an earlier batch paid.
	interestAgrees := result.Interest == audit.Interest || result.AlreadyCredited > 0
	if credited != audit.Credited || result.Failed != audit.Failed || !interestAgrees {
		s.Failf("The result disagrees with the bank's ledger:\n\n"+
			"          credited  failed  interest\n  result  %8d  %6d  %8d\n  ledger  %8d  %6d  %8d\n\n"+
			"People act on the result. It must count every account exactly once.",
			credited, result.Failed, result.Interest, audit.Credited, audit.Failed, audit.Interest)
	}
	s.checkNamedFailures(b, period, result)
}

func (s *Step) checkNamedFailures(b *sim.Bank, period string, result bank.Result) {
	if want := min(result.Failed, bank.MaxNamedFailures); len(result.Failures) != want {
		s.Failf("The result counts %d failures and names %d. It should name %d, as Result.AddFailure does.\n\n"+
			"With none named nobody knows where to look, and with all of them a bad day outgrows the payload limit.",
			result.Failed, len(result.Failures), want)
	}
	named := map[int]bool{}
	for _, failure := range result.Failures {
		n := sim.Number(failure.AccountID)
		switch {
		case n < 0 || n >= b.Accounts || !b.Entry(period, n).Filed || named[n]:
			s.Failf("The result names %q as a failure, which does not match the failures filed at the bank.\n\n"+
				"Each failure must be reported once, against its own account.", failure.AccountID)
		case failure.Reason == "" || !b.Entry(period, n).HasReason:
			s.Failf("The failure of %s has no Reason, in the result or as filed at the bank.\n\nWhoever follows it up needs the error's text.",
				failure.AccountID)
		}
		named[n] = true
	}
}
