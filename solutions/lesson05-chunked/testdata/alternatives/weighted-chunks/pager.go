package chunked

import (
	"time"

	"go.temporal.io/sdk/workflow"
)

const (
	// After gatherFor, a round asks for no more pages.
	gatherFor = 30 * time.Second

	// extraPageTimeout is how long listed accounts wait for one more page. It is a timeout of
	// the activity, because a timer would add events to every run.
	extraPageTimeout = time.Minute
)

// A round is the pages whose chunks run at the same time.
type round struct {
	pages [][]string
	last  bool // no account comes after these
}

// A listing is a round that is being listed in the background.
type listing struct {
	round  round
	err    error
	ready  bool
	cancel workflow.CancelFunc
}

// startListing begins to list up to maxPages pages after the cursor.
func startListing(ctx workflow.Context, input BatchInput, cursor string, maxPages int) *listing {
	ctx, cancel := workflow.WithCancel(ctx)
	l := &listing{cancel: cancel}
	workflow.Go(ctx, func(ctx workflow.Context) {
		l.round, l.err = listRound(ctx, input, cursor, maxPages)
		l.ready = true
	})
	return l
}

// listRound waits for the first page until the deadline, and for the others only a short time.
func listRound(ctx workflow.Context, input BatchInput, cursor string, maxPages int) (round, error) {
	var r round
	start, timeout := workflow.Now(ctx), input.ForAllAttempts()
	for len(r.pages) < maxPages && workflow.Now(ctx).Sub(start) < gatherFor {
		page, err := listPage(ctx, input, cursor, timeout)
		if err != nil {
			if len(r.pages) > 0 {
				break // pay what is listed; the next round asks for this page again
			}
			return r, err
		}
		if len(page) == 0 {
			r.last = true
			break
		}
		r.pages = append(r.pages, page)
		cursor, timeout = lastID(page), extraPageTimeout
	}
	return r, nil
}

// lastID is the cursor after a page. IDs are never compared, as the bank's order may not be Go's.
func lastID(page []string) string {
	return page[len(page)-1]
}
