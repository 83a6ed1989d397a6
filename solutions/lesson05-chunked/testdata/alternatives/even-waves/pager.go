package chunked

import (
	"time"

	"go.temporal.io/sdk/workflow"
)

// maxPageWait is how long listed accounts wait for a slow list to fill their wave.
const maxPageWait = time.Minute

// pager lists the pages of the next wave while the chunks of this one run.
type pager struct {
	stop     workflow.CancelFunc
	waveSize int

	pages   [][]string // listed, and not taken yet
	since   time.Time  // when the first of them arrived
	stopped bool       // no more pages will come
	atEnd   bool       // the bank has no more accounts
	err     error
}

// startPager lists up to limit pages after the input's cursor, at most one wave ahead.
func startPager(ctx workflow.Context, input *BatchInput, limit int) *pager {
	ctx, stop := workflow.WithCancel(ctx)
	p := &pager{stop: stop, waveSize: input.waveSize()}
	next := PageInput{Cursor: input.Cursor, Size: input.ChunkSize, Limits: input.Limits}
	workflow.Go(ctx, func(ctx workflow.Context) {
		p.err = p.list(ctx, next, limit)
		p.stopped = true
	})
	return p
}

func (p *pager) list(ctx workflow.Context, next PageInput, limit int) error {
	ctx = workflow.WithActivityOptions(ctx, activityOptions(next.Limits))
	var activities *Activities
	for range limit {
		if err := workflow.Await(ctx, func() bool { return len(p.pages) < p.waveSize }); err != nil {
			return err
		}
		var page []string
		if err := workflow.ExecuteActivity(ctx, activities.ListPage, next).Get(ctx, &page); err != nil {
			return err
		}
		if len(page) == 0 {
			p.atEnd = true
			return nil
		}
		if len(p.pages) == 0 {
			p.since = workflow.Now(ctx)
		}
		p.pages = append(p.pages, page)
		next.Cursor = page[len(page)-1]
	}
	return nil
}

// wait returns when a wave is ready to start, when no page will come, or when interrupted is true.
func (p *pager) wait(ctx workflow.Context, interrupted func() bool) error {
	ready := func() bool { return len(p.pages) == p.waveSize || p.stopped || interrupted() }
	if err := workflow.Await(ctx, func() bool { return len(p.pages) > 0 || ready() }); err != nil {
		return err
	}
	if left := maxPageWait - workflow.Now(ctx).Sub(p.since); left > 0 && !ready() {
		_, err := workflow.AwaitWithTimeout(ctx, left, ready)
		return err
	}
	return nil
}

// take hands over the listed pages, which makes room for the next ones.
func (p *pager) take() [][]string {
	pages := p.pages
	p.pages = nil
	return pages
}
