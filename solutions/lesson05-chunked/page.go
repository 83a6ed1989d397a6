package chunked

import (
	"context"
	"errors"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/heartbeat"
)

// PageInput says which accounts to list.
type PageInput struct {
	Cursor string // the page begins after this ID; empty for the first
	Size   int    // how many to ask the bank for
	bank.Limits
}

// ListPage returns the IDs of the next accounts, in the bank's order. It changes
// nothing, so it does not matter if a retry gets another page.
func (a *Activities) ListPage(ctx context.Context, input PageInput) ([]string, error) {
	stopHeartbeats := heartbeat.Start(ctx) // a slow page must not look like a dead worker
	defer stopHeartbeats()
	ids, err := bank.ReadPage(ctx, a.Bank, input.Cursor, input.Size, input.Limits)
	if errors.Is(err, bank.ErrBroken) {
		return nil, temporal.NewNonRetryableApplicationError(err.Error(), "BankBroken", nil)
	}
	return ids, err
}
