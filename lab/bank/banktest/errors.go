package banktest

import (
	"errors"

	"temporallab/lab/bank"
)

func checkRejected(c checker) {
	frozen, closed := c.Accounts[0], c.Accounts[1]
	c.Freeze(frozen)
	c.Close(closed)
	for _, account := range []struct{ state, id string }{{"frozen", frozen}, {"closed", closed}, {"unknown", unknownID}} {
		// A bank may work out the interest of an account that it will not pay.
		if _, err := c.Bank.InterestDue(c.ctx, Period, account.id); err != nil && !errors.Is(err, bank.ErrRejected) {
			c.failf("InterestDue for the %s account %q returned: %v", account.state, account.id, err)
		}
		for _, attempt := range []string{"first", "second"} {
			if err := c.Bank.Credit(c.ctx, creditFor(account.id)); !errors.Is(err, bank.ErrRejected) {
				c.failf("the %s Credit for the %s account %q returned: %v", attempt, account.state, account.id, err)
			}
		}
	}
}

func checkUnavailable(c checker) {
	paid, unpaid := creditFor(c.Accounts[0]), creditFor(c.Accounts[1])
	c.pay(paid)
	c.during("Outage", c.Outage, func() {
		for _, call := range c.everyCall(unpaid.AccountID) {
			if err := call.run(c.ctx); !unavailable(err) && (err != nil || call.method == "Credit") {
				c.failf("in an outage, %s returned: %v", call.method, err)
			}
		}
		if _, found, err := c.Bank.Paid(c.ctx, paid.IdempotencyKey); err == nil && !found {
			c.failf("in an outage, Paid said that %q was not paid, but it was", paid.IdempotencyKey)
		}
		if page, err := c.Bank.ListAccounts(c.ctx, "", 1); err == nil && len(page) == 0 {
			c.failf("in an outage, ListAccounts returned an empty page and no error, which ends a batch")
		}
	})
	c.payAfterTrouble(unpaid)
	c.wantReceived(unpaid.AccountID, amount, "after a credit in an outage, and its repeat afterwards")
}

func checkRepeatInOutage(c checker) {
	credit := creditFor(c.Accounts[0])
	c.pay(credit)
	c.during("Outage", c.Outage, func() {
		// The first call may fail only because it finds its connection broken.
		for range 20 {
			if err := c.Bank.Credit(c.ctx, credit); !unavailable(err) {
				c.failf("in an outage, a repeat of %q returned %v, and should return ErrUnavailable", credit.IdempotencyKey, err)
			}
		}
	})
}
