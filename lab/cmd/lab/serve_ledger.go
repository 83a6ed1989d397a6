package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"temporallab/lab/history"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
)

// serveLedger is the simulated world of lab serve, and what was last said of it.
type serveLedger struct {
	bank     *sim.Bank
	payments *sim.Payments
	said     map[string]bool

	mu      sync.Mutex
	periods map[string]bool
}

func newServeLedger(config sim.Config) *serveLedger {
	l := &serveLedger{bank: sim.NewBank(config), payments: &sim.Payments{}, periods: map[string]bool{}}
	l.bank.Observe(func(call sim.Call) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if call.Account >= 0 {
			l.periods[call.Period] = true
		}
	})
	return l
}

// writeChanges writes the totals that differ from those of the call before.
func (l *serveLedger) writeChanges(out io.Writer) {
	said := map[string]bool{}
	for _, line := range l.totals() {
		if !l.said[line] {
			fmt.Fprintln(out, line)
		}
		said[line] = true
	}
	l.said = said
}

// totals counts no account as lost: a batch started by hand may cover any of them.
func (l *serveLedger) totals() []string {
	l.mu.Lock()
	periods := slices.Sorted(maps.Keys(l.periods))
	l.mu.Unlock()

	var lines []string
	for _, period := range periods {
		audit := l.bank.Audit(period)
		lines = append(lines, fmt.Sprintf("%s: %d credited, %d failed, %d credited twice, %d repeated",
			ansi.Truncate(history.Printable(period), 16, "..."),
			audit.Credited, audit.Failed, len(audit.CreditedTwice), len(audit.Repeated)))
	}
	if calls := l.payments.Calls(); calls > 0 {
		taken := l.payments.Taken()
		var sum shop.Cents
		for _, charge := range taken {
			sum += charge.Amount
		}
		lines = append(lines, fmt.Sprintf("Cards: %d asked for, %d charged, %s", calls, len(taken), counted(int(sum), "cent")))
	}
	return lines
}
