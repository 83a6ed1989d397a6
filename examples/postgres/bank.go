// Package postgres implements bank.Bank on PostgreSQL.
package postgres

import (
	_ "embed" // for Schema

	"github.com/jackc/pgx/v5/pgxpool"

	"temporallab/lab/bank"
)

// Schema creates the tables that a Bank needs.
//
//go:embed schema.sql
var Schema string

// Bank keeps all its state in the database, so any number of workers can share it.
type Bank struct {
	pool *pgxpool.Pool
}

var _ bank.Bank = (*Bank)(nil)

// New returns a bank that uses the pool. Connect it to the primary server: a
// replica can be behind, and Paid would then deny a payment that was made.
func New(pool *pgxpool.Pool) *Bank { return &Bank{pool} }
