// Package sim simulates the world outside a worker: a bank and a payment
// provider that keep a ledger and make trouble on request. The ledger, not a
// workflow's own report, is the judge of what was lost or paid twice.
//
// Scripts name an account by its number, from 0. ID turns that into its ID.
package sim

import (
	"temporallab/lab/bank"
	"temporallab/lab/shop"
)

// World is what a worker's activities call: simulations in this process, or
// in another one through Dial. A lesson uses one of the two fields.
type World struct {
	Bank     bank.Operations
	Payments shop.Payments
}
