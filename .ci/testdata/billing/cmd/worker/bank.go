package main

import (
	"example.com/billing/interest/bank"
	"example.com/billing/interest/sim"
)

func newBank() bank.Bank { return sim.NewBank(sim.Config{Accounts: 40}) }
