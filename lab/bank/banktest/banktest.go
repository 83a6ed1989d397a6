// Package banktest checks that an implementation of bank.Bank keeps the promises
// that a batch relies on.
//
//	func TestMyBank(t *testing.T) {
//		banktest.TestBank(t, func(t *testing.T, accounts int) banktest.Fixture {
//			// Make a new bank with so many accounts, and describe it.
//		})
//	}
//
// examples/postgres has such a test in full.
//
// A test cannot show everything. Check in some other way that keys are kept for
// as long as anyone may rerun a batch, that a payment and its key survive a crash
// of the bank together, and that a throttle is bank.ErrUnavailable.
package banktest

import (
	"testing"

	"temporallab/lab/bank"
)

// Period is the month that the checks pay interest for.
const Period = "2027-01"

// Fixture is a bank to check, with the means to look into it and to make trouble
// for it. Its functions are called on the test's goroutine, so they may fail the test.
type Fixture struct {
	Bank bank.Bank

	// Accounts are the IDs of all its accounts, in any order. Each is open, earns
	// interest for Period, and has not been paid or recorded as failed.
	Accounts []string

	// Received is all the money that credits have added to an account. Read it from
	// the account's balance, and not from the record of keys.
	Received func(accountID string) bank.Cents

	// Failures is how many records of failure the bank has for an account and a period.
	Failures func(period, accountID string) int

	// Freeze and Close make the bank reject an account. Close also takes it off the list.
	Freeze, Close func(accountID string)

	// Outage leaves the bank unable to pay anybody, until end is called. Its other
	// calls may work or fail. If Outage is nil, the checks that need it are skipped.
	Outage func() (end func())

	// Stall makes calls wait for an answer, as a lock or a silent network does,
	// until end is called. If Stall is nil, the checks that need it are skipped.
	Stall func() (end func())
}

// TestBank checks each promise in a subtest, whose failure names the promise and
// says what the bank did. Each subtest calls newBank, which must return a new
// bank with that number of accounts. Never give it a bank that holds real money.
func TestBank(t *testing.T, newBank func(t *testing.T, accounts int) Fixture) {
	t.Helper()
	for _, p := range promises {
		t.Run(p.name, func(t *testing.T) { p.verify(t, newBank(t, accountCount)) })
	}
}

// accountCount takes integer IDs past 9 and 99, where their order as text differs.
const accountCount = 120

type promise struct {
	name  string // of the subtest
	text  string
	check func(checker)
}

var promises = []promise{
	{"RepeatedKey", "a key is paid once, and every repeat is acknowledged", checkRepeatedKey},
	{"ConcurrentRepeats", "a key is paid once, also when its repeats arrive together", checkConcurrentRepeats},
	{"EmptyKey", "an empty key is always paid", checkEmptyKey},
	{"KeyWithPayment", "a key is stored only together with its payment", checkKeyWithPayment},
	{"InterruptedCredit", "a credit that was interrupted is paid once when it is repeated", checkInterruptedCredit},
	{"Paid", "Paid tells the truth about a key", checkPaid},
	{"PaidAfterFreeze", "Paid answers also for an account that has been frozen or closed since", checkPaidAfterFreeze},
	{"Rejected", "a frozen, closed or unknown account is ErrRejected", checkRejected},
	{"Unavailable", "in an outage a call is ErrUnavailable, or its answer is true", checkUnavailable},
	{"RepeatInOutage", "while the bank can pay nobody, Credit fails for a repeated key too", checkRepeatInOutage},
	{"DoneContext", "every call returns when its context is done", checkDoneContext},
	{"StalledCall", "every call returns when its context is done, also while it waits", checkStalledCall},
	{"FixedInterest", "the interest for a period is fixed", checkFixedInterest},
	{"Pages", "ListAccounts lists each account once, in one order, and keeps to the limit", checkPages},
	{"PagesWhileChanging", "ListAccounts keeps to its order while accounts are paid or closed", checkPagesWhileChanging},
	{"RecordFailure", "a failure is recorded once for each account and period", checkRecordFailure},
}
