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
	Size   int
	bank.Limits
}

// ListPage returns the IDs after the cursor. Only an empty page means the end.
// The result is in the history, so every attempt of a chunk gets the same accounts.
func (a *Activities) ListPage(ctx context.Context, input PageInput) ([]string, error) {
	stop := heartbeat.Start(ctx)
	defer stop()
	ids, err := bank.ReadPage(ctx, a.Bank, input.Cursor, input.Size, input.Limits)
	if errors.Is(err, bank.ErrBroken) {
		return nil, temporal.NewNonRetryableApplicationError(err.Error(), "BrokenPage", nil)
	}
	return ids, err
}
