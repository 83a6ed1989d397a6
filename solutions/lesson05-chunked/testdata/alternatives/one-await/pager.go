package chunked

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// pagePatience is how long listed accounts wait for more pages while no chunk runs.
const pagePatience = 5 * time.Second

// pager lists one group's pages ahead of the running chunks. None of its methods blocks.
type pager struct {
	next  PageInput
	left  int // pages that this run may still list
	ahead int // pages that it may hold

	pages [][]string // listed, and not yet taken
	atEnd bool       // the bank has no more accounts
	err   error

	listing, patience pending
}

// pending is a future that can be called off. The zero value waits for nothing.
type pending struct {
	future workflow.Future
	cancel workflow.CancelFunc
}

func (p *pending) active() bool { return p.future != nil }
func (p *pending) ready() bool  { return p.active() && p.future.IsReady() }

func (p *pending) drop() {
	if p.active() && !p.ready() {
		p.cancel()
	}
	*p = pending{}
}

func newPager(in BatchInput) *pager {
	return &pager{
		next:  PageInput{Cursor: in.Cursor, Size: in.ChunkSize, Limits: in.Limits},
		left:  in.ChunksPerRun,
		ahead: in.groupSize(),
	}
}

// wantsMore reports whether another page may join those that are held.
func (p *pager) wantsMore() bool {
	return !p.atEnd && p.err == nil && p.left > 0 && len(p.pages) < p.ahead
}

// listMore asks for the next page, if there is room for it.
func (p *pager) listMore(ctx workflow.Context) {
	if p.listing.active() || !p.wantsMore() {
		return
	}
	var activities *Activities
	ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(ctx, activityOptions(p.next.Limits)))
	p.listing = pending{workflow.ExecuteActivity(ctx, activities.ListPage, p.next), cancel}
}

// collect keeps the page that was asked for, if it has come.
func (p *pager) collect(ctx workflow.Context) {
	if !p.listing.ready() {
		return
	}
	var page []string
	err := p.listing.future.Get(ctx, &page)
	p.listing.drop()
	switch {
	case err != nil:
		p.err = fmt.Errorf("list the page after %q: %w", p.next.Cursor, err)
	case len(page) == 0:
		p.atEnd = true
	default:
		p.pages = append(p.pages, page)
		p.next.Cursor = page[len(page)-1]
		p.left--
	}
}

// take hands over a group's pages, or none while it is worth waiting for more.
// Only now do they join the trail: the next run lists again any that were not taken.
func (p *pager) take(ctx workflow.Context, cursor string, trail *bank.Trail) ([][]string, error) {
	if len(p.pages) == 0 {
		return nil, nil
	}
	if p.wantsMore() && !p.patience.ready() {
		if !p.patience.active() {
			ctx, cancel := workflow.WithCancel(ctx)
			p.patience = pending{workflow.NewTimer(ctx, pagePatience), cancel}
		}
		return nil, nil
	}
	p.patience.drop()

	pages := p.pages
	p.pages = nil
	for _, page := range pages {
		if err := trail.Add(cursor, page); err != nil {
			return nil, err
		}
		cursor = page[len(page)-1]
	}
	return pages, nil
}

func (p *pager) hasNews() bool { return p.listing.ready() || p.patience.ready() }

// rest calls off the listing, so that its deadline does not run during a pause.
func (p *pager) rest() {
	p.listing.drop()
	p.patience.drop()
}
