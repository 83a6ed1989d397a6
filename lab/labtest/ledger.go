package labtest

import (
	"temporallab/lab/bank"
	"temporallab/lab/sim"
)

// CheckLedger ends the step unless the bank's ledger shows every account dealt
// with exactly once, and the batch's result says the same.
func (s *Step) CheckLedger(b *sim.Bank, period string, result bank.Result) {
	if faults := b.Judge(period, result); len(faults) > 0 {
		s.Failf("%s\n\n%s", faults[0].What, faults[0].Why)
	}
}
