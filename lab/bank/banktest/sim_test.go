package banktest_test

import (
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/bank/banktest"
	"temporallab/lab/sim"
)

func TestTheSimulatedBankKeepsEveryPromise(t *testing.T) {
	for name, config := range map[string]sim.Config{"plain": {}, "integer IDs": {IntegerIDs: true}, "still due": {StillDue: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			banktest.TestBank(t, func(_ *testing.T, accounts int) banktest.Fixture {
				config.Accounts = accounts
				return simFixture(sim.NewBank(config))
			})
		})
	}
}

func simFixture(b *sim.Bank) banktest.Fixture {
	var ids []string
	for _, account := range b.All() {
		ids = append(ids, account.ID)
	}
	return banktest.Fixture{
		Bank:     b,
		Accounts: ids,
		Received: func(id string) bank.Cents { return b.Entry(banktest.Period, sim.Number(id)).Paid },
		Failures: func(period, id string) int {
			if b.Entry(period, sim.Number(id)).Recorded {
				return 1
			}
			return 0
		},
		Freeze: func(id string) { b.Reject(sim.Number(id)) },
		Close:  func(id string) { b.Close(sim.Number(id)) },
		Outage: func() func() {
			b.SetDown(true)
			return func() { b.SetDown(false) }
		},
		Stall: func() func() {
			b.HoldAll()
			b.SlowPages(time.Hour)
			return func() {
				b.ReleaseAll()
				b.SlowPages(0)
			}
		},
	}
}
