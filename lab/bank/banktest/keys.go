package banktest

import (
	"slices"
	"sync"

	"temporallab/lab/bank"
)

func checkRepeatedKey(c checker) {
	credit := creditFor(c.Accounts[0])
	c.pay(credit)
	c.wantReceived(credit.AccountID, amount, "after one credit")

	c.pay(creditFor(c.Accounts[1])) // to remember only the last key is not enough
	c.pay(credit)
	c.wantReceived(credit.AccountID, amount, "after a credit and its repeat")

	credit.Amount++
	c.pay(credit)
	c.wantReceived(credit.AccountID, amount, "after a repeat with another amount")

	credit.IdempotencyKey += "/another"
	c.pay(credit)
	c.wantReceived(credit.AccountID, amount+credit.Amount, "after a credit under a second key")
}

// A race is not lost every time, so this runs one for each of many accounts.
func checkConcurrentRepeats(c checker) {
	const races, callers = 40, 8
	for _, id := range c.Accounts[:races] {
		errs := make([]error, callers)
		start := make(chan struct{})
		var calls sync.WaitGroup
		for i := range errs {
			calls.Go(func() {
				<-start
				errs[i] = c.Bank.Credit(c.ctx, creditFor(id))
			})
		}
		close(start)
		calls.Wait()

		for _, err := range errs {
			if err != nil && !unavailable(err) { // a bank may ask a repeat to come back later
				c.failf("one of %d equal credits for account %q failed, and not as ErrUnavailable: %v", callers, id, err)
			}
		}
		if !slices.Contains(errs, nil) {
			c.payAfterTrouble(creditFor(id))
		}
		c.wantReceived(id, amount, "after equal credits at the same time")
	}
}

func checkEmptyKey(c checker) {
	credit := creditFor(c.Accounts[0])
	credit.IdempotencyKey = ""
	c.pay(credit)
	c.pay(credit)
	c.wantReceived(credit.AccountID, 2*amount, "after two credits with no key")
}

func checkKeyWithPayment(c checker) {
	credit := creditFor(c.Accounts[0])
	c.Freeze(credit.AccountID)
	_ = c.Bank.Credit(c.ctx, credit) // checkRejected looks at the error
	c.wantReceived(credit.AccountID, 0, "after a credit to a frozen account")
	c.wantPaid(credit.IdempotencyKey, 0, "after a credit to a frozen account")
}

func checkInterruptedCredit(c checker) {
	credit := creditFor(c.Accounts[0])
	c.during("Stall", c.Stall, func() { c.interrupt(c.creditCall(credit), stallTime) })
	c.payAfterTrouble(credit)
	c.wantReceived(credit.AccountID, amount, "after a credit that timed out, and its repeat")
}

func checkPaid(c checker) {
	credit := creditFor(c.Accounts[0])
	c.wantPaid(credit.IdempotencyKey, 0, "before any credit")
	c.pay(credit)
	c.wantPaid(credit.IdempotencyKey, amount, "straight after the credit")
	c.wantPaid(bank.CreditKey(Period, c.Accounts[1]), 0, "after a credit to another account")
	c.wantPaid(bank.CreditKey(nextPeriod, credit.AccountID), 0, "after a credit for another period")

	credit.Amount++
	c.pay(credit)
	c.wantPaid(credit.IdempotencyKey, amount, "after a repeat with another amount")
}

func checkPaidAfterFreeze(c checker) {
	frozen, closed := creditFor(c.Accounts[0]), creditFor(c.Accounts[1])
	c.pay(frozen)
	c.pay(closed)
	c.Freeze(frozen.AccountID)
	c.Close(closed.AccountID)
	for _, credit := range []bank.Credit{frozen, closed} {
		c.wantPaid(credit.IdempotencyKey, amount, "after the account was frozen or closed")
		_ = c.Bank.Credit(c.ctx, credit) // the bank may acknowledge this repeat, or reject it
		c.wantPaid(credit.IdempotencyKey, amount, "after a repeat for a frozen or closed account")
	}
}
