package chunked

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/heartbeat"
)

// PageInput says which accounts to list.
type PageInput struct {
	Cursor string
	Size   int
	bank.Limits
}

// ListPage never has two reads under way. It gives each attempt more time than the last.
func (a *Activities) ListPage(ctx context.Context, input PageInput) (ids []string, err error) {
	defer heartbeat.Start(ctx)()
	attempt := time.Duration(min(activity.GetInfo(ctx).Attempt, 4))
	page, err := bank.Guard(a.Bank, attempt*attempt*input.ForCall()).ListAccounts(ctx, input.Cursor, input.Size)
	if len(page) > input.Size {
		err = errors.New("the page is longer than was asked for")
	}
	const triesAtAStrangeError = 7 // which take about a minute
	if err != nil && !errors.Is(err, bank.ErrUnavailable) && ctx.Err() == nil && activity.GetInfo(ctx).Attempt >= triesAtAStrangeError {
		return nil, temporal.NewNonRetryableApplicationError(err.Error(), "BankBroken", nil)
	}
	for _, account := range page {
		ids = append(ids, account.ID)
	}
	return ids, err
}
