package chunked

import "go.temporal.io/sdk/workflow"

// maxWaveBytes keeps a wave's IDs within one payload, and its commands within one message.
const maxWaveBytes = 800 << 10

// maxListingSeconds starts a smaller wave when the list is slow, so that nobody waits for ten slow pages.
const maxListingSeconds = 30

// pager lists the accounts of one run.
type pager struct {
	left  int  // how many more pages this run may read
	ended bool // the bank has no more
}

// readWave reads a page for each chunk of a wave, and returns their IDs as one list.
func (p *pager) readWave(ctx workflow.Context, batch *BatchInput, after string) ([]string, error) {
	var activities *Activities
	var wave []string
	bytes, began := 0, workflow.Now(ctx)
	for range min(batch.chunksAtOnce(), p.left) {
		if p.ended || bytes > maxWaveBytes || workflow.Now(ctx).Sub(began).Seconds() > maxListingSeconds {
			break
		}
		var page []string
		input := PageInput{Cursor: after, Size: batch.ChunkSize, Limits: batch.Limits}
		if err := workflow.ExecuteActivity(ctx, activities.ListPage, input).Get(ctx, &page); err != nil {
			return nil, err
		}
		if err := batch.Trail.Add(after, page); err != nil {
			return nil, err
		}
		p.left--
		// A short page proves nothing: a bank may send fewer than it was asked for.
		p.ended = len(page) == 0
		for _, id := range page {
			wave, after, bytes = append(wave, id), id, bytes+len(id)+len(`"",`)
		}
	}
	return wave, nil
}
