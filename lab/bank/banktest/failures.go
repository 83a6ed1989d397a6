package banktest

import "temporallab/lab/bank"

func checkRecordFailure(c checker) {
	record := func(period, id, reason string) {
		if err := c.Bank.RecordFailure(c.ctx, period, bank.Failure{AccountID: id, Reason: reason}); err != nil {
			c.failf("RecordFailure for account %q and %s failed: %v", id, period, err)
		}
	}
	// A batch records exactly the accounts that the bank rejects, so these must work.
	c.Freeze(c.Accounts[1])
	c.Close(c.Accounts[2])
	record(Period, unknownID, "it is unknown")

	for _, period := range []string{Period, nextPeriod} {
		for _, id := range c.Accounts[:3] {
			for i, reason := range []string{"a reason", "a reason", "another reason"} {
				record(period, id, reason)
				if got := c.Failures(period, id); got != 1 {
					c.failf("after call %d of RecordFailure, account %q has %d records for %s, and should have 1", i+1, id, got, period)
				}
			}
		}
	}
}
