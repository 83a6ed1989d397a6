package sim

import (
	"fmt"
	"slices"
	"strings"

	"temporallab/lab/bank"
)

// Fault is a way in which a batch that reported success was wrong.
type Fault struct {
	What string
	Why  string // it matters
}

// Judge compares a batch's result with the ledger. It finds no fault if every
// account was dealt with exactly once, and the result says the same.
func (b *Bank) Judge(period string, result bank.Result) []Fault {
	audit := b.Audit(period)
	var faults []Fault
	lostWhy := "The batch reported success. Those customers get no interest, and nobody is told."
	if len(audit.Lost) > 0 && !slices.ContainsFunc(audit.Lost, func(n int) bool { return !isEmpty(n) }) {
		lostWhy = "An account that earns 0 cents needs its credit too, or the bank cannot close its period."
	}
	for _, harm := range []struct {
		accounts  []int
		what, why string
	}{
		{audit.CreditedTwice, "The ledger shows %s credited twice.", "Work is repeated after any retry or crash. Only an " +
			"idempotency key that is the same each time, made of the period and the account, makes that harmless."},
		{audit.Lost, "The ledger shows %s lost: never credited, and not recorded with RecordFailure either.", lostWhy},
		{audit.WrongAmount, "The wrong amount was credited to %s.", "Each account is owed the amount that the bank's own figures give."},
		{audit.WronglyFailed, "The batch recorded %s as failed, although nothing was wrong.", "A timeout, an outage " +
			"or a cancellation says nothing about an account, and those customers are still owed their interest."},
		{audit.PaidAndFailed, "The bank has paid %s, and the batch recorded a failure that does not say so.",
			"Whoever repairs that by hand pays a second time. A try that failed may have paid: ask Bank.Paid."},
		{audit.HalfDone, "The batch paid %s, and then left out the statement or the update of the linked products.",
			"The batch reported success, so nobody will finish that work. Do it, or record that it is missing."},
	} {
		if len(harm.accounts) > 0 {
			faults = append(faults, Fault{fmt.Sprintf(harm.what, Accounts(harm.accounts)), harm.why})
		}
	}

	credited := result.Credited + result.AlreadyCredited
	// The result cannot know what an earlier batch paid.
	interestAgrees := result.Interest == audit.Interest || result.AlreadyCredited > 0
	if credited != audit.Credited || result.Failed != audit.Failed || result.Unknown != audit.Unknown || !interestAgrees {
		const row = "\n  %s  %8d  %6d  %7d  %8d"
		return append(faults, Fault{
			"The result disagrees with the bank's ledger:\n\n          credited  failed  unknown  interest" +
				fmt.Sprintf(row, "result", credited, result.Failed, result.Unknown, result.Interest) +
				fmt.Sprintf(row, "ledger", audit.Credited, audit.Failed, audit.Unknown, audit.Interest),
			"People act on the result. It must count every account exactly once, as what it is."})
	}
	return append(faults, b.judgeNamedFailures(period, result)...)
}

func (b *Bank) judgeNamedFailures(period string, result bank.Result) []Fault {
	failures := result.Failed + result.Unknown
	if want := min(failures, bank.MaxNamedFailures); len(result.Failures) != want {
		return []Fault{{
			fmt.Sprintf("The result counts %d failures and names %d. It should name %d, as Result.AddFailure does.",
				failures, len(result.Failures), want),
			"If it names none, nobody knows where to look. If it names all, it can exceed the payload limit."}}
	}
	named := map[int]bool{}
	for _, failure := range result.Failures {
		n := Number(failure.AccountID)
		switch {
		case !b.exists(n) || !b.Entry(period, n).Recorded || named[n]:
			return []Fault{{
				fmt.Sprintf("The result names %q as a failure, which does not match the failures recorded at the bank.", failure.AccountID),
				"Each failure must be reported once, against its own account."}}
		case failure.Reason == "" || !b.Entry(period, n).HasReason:
			return []Fault{{
				fmt.Sprintf("The failure of %s has no Reason, in the result or as recorded at the bank.", failure.AccountID),
				"Whoever investigates it needs the error's text."}}
		}
		named[n] = true
	}
	return nil
}

// Accounts names a few accounts by number, such as "accounts 0, 7, 9 and 12 more".
func Accounts(numbers []int) string {
	const named = 5
	var words []string
	for _, n := range numbers[:min(len(numbers), named)] {
		words = append(words, fmt.Sprint(n))
	}
	if len(numbers) > named {
		words = append(words, fmt.Sprint(len(numbers)-named, " more"))
	}
	switch last := len(words) - 1; last {
	case -1:
		return "no account"
	case 0:
		return "account " + words[0]
	default:
		return "accounts " + strings.Join(words[:last], ", ") + " and " + words[last]
	}
}
