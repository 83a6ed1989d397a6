package chunked_test

// Whatever a run carries is stored twice: in the event that ends it, and in the
// one that starts the next. It must not grow with the bank, nor with the number of
// failures. This step measures it, over the first runs of a batch where all fail.

import (
	"context"
	"encoding/json"
	"testing"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep03_WhatARunCarriesDoesNotGrow(t *testing.T) {
	labtest.InMemory(t, "keep the input small", "input.go, workflow.go", func(step *labtest.Step) {
		const (
			budget = 6000 // bytes: room for 20 named failures with long reasons
			slack  = 50   // bytes: a count may gain a digit
		)
		heaviestInput := func(accounts int) (bytes int) {
			b := step.NewBank(sim.Config{Accounts: accounts, FailRate: 1})
			watched := pagingBank{b, func(asked int) int {
				if min(asked, accounts) > 10*chunked.DefaultChunkSize {
					step.Failf("The bank was asked for %d accounts at once, for a chunk of %d.\n\nA worker's memory "+
						"must not grow with the bank either. Read one page.", asked, chunked.DefaultChunkSize)
				}
				return asked
			}}
			step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
				if b.Settled() >= 2000 {
					return temporal.NewNonRetryableApplicationError("the step has seen enough", "Enough", nil)
				}
				return nil
			})

			for _, input := range runBatch(step, watched, chunked.BatchInput{Period: period, ChunksPerRun: 1}, nil).Inputs {
				payload, err := json.Marshal(input) // as the SDK's default converter does
				step.Must(err)
				bytes = max(bytes, len(payload))
			}
			if bytes > budget {
				step.Failf("With %d accounts, all failing, a run's input reached %d bytes. The budget is %d.\n\nA list that "+
					"grows, of accounts or of chunks, is stored again by every run, and at 2 MiB the server refuses it. Carry a "+
					"cursor, and totals that Merge keeps small.", accounts, bytes, budget)
			}
			return bytes
		}

		thousand, million := heaviestInput(1000), heaviestInput(1_000_000)

		if million > thousand+slack {
			step.Failf("A run carries %d bytes for a thousand accounts, and already %d early in a million.\n\n"+
				"Something in the input grows with every chunk, and 2,000 chunks are left.", thousand, million)
		}
		checkLongChain(step)
		step.Logf("A run carries %d bytes for a thousand failing accounts, and %d in the first runs of a million.", thousand, million)
	})
}

// checkLongChain compares the runs of a chain in which every account is paid.
func checkLongChain(step *labtest.Step) {
	step.BeforeActivity(nil)
	inputs := runBatch(step, step.NewBank(sim.Config{Accounts: 60}), chunked.BatchInput{Period: period, ChunkSize: 2, ChunksPerRun: 1}, nil).Inputs
	size := func(input chunked.BatchInput) int {
		payload, err := json.Marshal(input)
		step.Must(err)
		return len(payload)
	}
	if early, late := size(inputs[len(inputs)/3]), size(inputs[len(inputs)-1]); late > early+100 {
		step.Failf("Every account was paid, and a run's input still grew from %d bytes to %d.\n\nSomething in it "+
			"grows with every chunk. Replace it, and do not append to it.", early, late)
	}
}
