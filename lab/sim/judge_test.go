package sim_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
)

func TestJudgeFindsEachKindOfFault(t *testing.T) {
	failure := bank.Failure{AccountID: sim.ID(0), Reason: "frozen"}
	record := func(b *sim.Bank) { require.NoError(t, b.RecordFailure(t.Context(), period, failure)) }
	pay := func(b *sim.Bank) { _ = accrue(t, b, 0) } // the ledger says how it went
	hide := func(b *sim.Bank) { b.FreezeAfterPaying(sim.RecordLost, 0); pay(b); record(b) }
	interest := sim.Config{}.Interest(0)
	paid := bank.Result{Credited: 1, Interest: interest}
	failed := bank.Result{Failed: 1, Failures: []bank.Failure{failure}}

	for name, c := range map[string]struct {
		do     func(*sim.Bank)
		result bank.Result
		says   string // empty if all is well
	}{
		"paid":               {pay, paid, ""},
		"paid again by key":  {func(b *sim.Bank) { pay(b); pay(b) }, paid, ""},
		"rejected":           {func(b *sim.Bank) { b.Reject(0); pay(b); record(b) }, failed, ""},
		"unknown":            {hide, bank.Result{Unknown: 1, Failures: failed.Failures}, ""},
		"unknown, as failed": {hide, failed, "disagrees"},
		"lost":               {func(*sim.Bank) {}, bank.Result{}, "account 0 lost"},
		"paid twice":         {func(b *sim.Bank) { pay(b); credit(t, b, "", 0, interest) }, paid, "credited twice"},
		"wrong amount":       {func(b *sim.Bank) { credit(t, b, "", 0, 1) }, bank.Result{Credited: 1, Interest: 1}, "wrong amount"},
		"blamed for nothing": {record, failed, "nothing was wrong"},
		"paid and failed":    {func(b *sim.Bank) { pay(b); record(b) }, paid, "has paid account 0"},
		"wrong count":        {pay, bank.Result{Credited: 2, Interest: interest}, "disagrees"},
		"wrong interest":     {pay, bank.Result{Credited: 1}, "disagrees"},
		"failure not named":  {func(b *sim.Bank) { b.Reject(0); pay(b); record(b) }, bank.Result{Failed: 1}, "names 0"},
	} {
		b := sim.NewBank(sim.Config{Accounts: 1})
		c.do(b)
		faults := b.Judge(period, c.result)
		if c.says == "" {
			require.Empty(t, faults, name)
			continue
		}
		require.NotEmpty(t, faults, name)
		require.Contains(t, faults[0].What, c.says, name)
	}
}
