package banktest

import "temporallab/lab/bank"

func checkFixedInterest(c checker) {
	id := c.Accounts[0]
	interest := func() bank.Cents {
		due, err := c.Bank.InterestDue(c.ctx, Period, id)
		if err != nil {
			c.failf("InterestDue for account %q failed: %v", id, err)
		}
		return due
	}
	first := interest()
	if first == 0 {
		c.t.Fatalf("banktest: the Fixture's account %q must earn interest for %s, and it earns none", id, Period)
	}

	credit := creditFor(id)
	credit.Amount = 1_000_000 // so much that interest on today's balance would differ at any rate
	c.pay(credit)
	if second := interest(); second != first {
		c.failf("account %q was due %d cents, and after a credit it is due %d for the same period", id, first, second)
	}
}
