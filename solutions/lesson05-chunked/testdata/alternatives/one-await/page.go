package chunked

import (
	"context"

	"temporallab/lab/bank"
	"temporallab/lab/heartbeat"
)

// PageInput says which page to list.
type PageInput struct {
	Cursor string // the page begins after this ID; empty for the first
	Size   int
	bank.Limits
}

// ListPage returns the next account IDs. Only an empty page is the end of the list.
func (a *Activities) ListPage(ctx context.Context, input PageInput) ([]string, error) {
	// A page can take longer than the heartbeat timeout.
	stop := heartbeat.Start(ctx)
	defer stop()

	ids, err := bank.ReadPage(ctx, a.Bank, input.Cursor, input.Size, input.Limits)
	return ids, finalIfBroken(err)
}
