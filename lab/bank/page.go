package bank

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"
	"unicode/utf8"
)

const (
	maxIDBytes   = 200
	maxPageBytes = 400 << 10 // as JSON: below the size at which Temporal warns of a payload
)

// ReadPage returns the IDs of up to size accounts after the cursor. They always
// fit in a payload. An error is ErrUnavailable, which may pass, or ErrBroken: a page
// that breaks the bank's promises, or an unexpected error that has lasted 30 seconds.
func ReadPage(ctx context.Context, b Bank, cursor string, size int, limits Limits) ([]string, error) {
	wasEmpty := false
	for began, try := time.Now(), 0; ; try++ {
		page, err := listPatiently(ctx, b, cursor, size, limits)
		switch {
		case err == nil && len(page) == 0 && !wasEmpty:
			wasEmpty = true // this ends the batch, so it is worth asking twice
		case err == nil:
			return pageIDs(page, size)
		case errors.Is(err, ErrUnavailable) || ctx.Err() != nil:
			return nil, err
		case time.Since(began) > brokenAfter:
			return nil, callError{ErrBroken, fmt.Sprint(ErrBroken, ": list the accounts: ", err)}
		default:
			_ = backOff(ctx, try) // the next read reports a cancellation
		}
	}
}

// listPatiently asks again after each CallTimeout, and takes the answer that comes
// first. A slow read looks the same as one that will never answer.
func listPatiently(ctx context.Context, b Bank, cursor string, size int, limits Limits) ([]Account, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := make(chan answer[[]Account])
	for {
		go func() {
			var a answer[[]Account]
			a.value, a.err = Guard(b, limits.ForAttempt()).ListAccounts(ctx, cursor, size)
			select {
			case answers <- a:
			case <-ctx.Done():
			}
		}()
		select {
		case a := <-answers:
			return a.value, a.err
		case <-time.After(limits.ForCall()):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func pageIDs(page []Account, size int) (ids []string, err error) {
	if len(page) > size {
		return nil, wrongPage("it has %d accounts, and %d were asked for", len(page), size)
	}
	bytes := 0
	for _, account := range page {
		if account.ID == "" || len(account.ID) > maxIDBytes || !utf8.ValidString(account.ID) {
			return nil, wrongPage("the ID %q is not text of 1 to %d bytes", clip(account.ID, 40), maxIDBytes)
		}
		encoded, _ := json.Marshal(account.ID) // a string always encodes
		if bytes += len(encoded) + len(","); bytes > maxPageBytes {
			break // the rest will be on the next page
		}
		ids = append(ids, account.ID)
	}
	return ids, nil
}

func wrongPage(format string, args ...any) error {
	return callError{ErrBroken, "the bank sent a wrong page: " + fmt.Sprintf(format, args...)}
}

// Trail notices a list that goes back to accounts that it has sent before. Those
// would be counted twice, and the batch might never end. It assumes nothing about
// the order of IDs. A workflow may use it, and carry it from run to run.
//
// Within a run it remembers every ID. The next run gets only a few: enough to notice
// a circle, and a page that overlaps the end of the one before.
type Trail struct {
	Pages     int
	Landmarks []string // the first ID of pages 1, 2, 4, 8 and so on: any circle passes one
	Recent    []string // the end of the last page

	seen map[string]bool // looked up and never ranged over, so safe in a workflow
}

// Add takes the page that came after the cursor. An error is ErrBroken.
func (t *Trail) Add(cursor string, page []string) error {
	if t.seen == nil {
		t.seen = map[string]bool{cursor: true}
		for _, id := range slices.Concat(t.Landmarks, t.Recent) {
			t.seen[id] = true
		}
	}
	for _, id := range page {
		if t.seen[id] {
			return wrongPage("after %q it lists %q a second time", cursor, id)
		}
		t.seen[id] = true
	}
	if t.Pages++; bits.OnesCount(uint(t.Pages)) == 1 && len(page) > 0 {
		t.Landmarks = append(slices.Clip(t.Landmarks), page[0])
	}
	const recent = 20
	t.Recent = page[max(len(page)-recent, 0):]
	return nil
}
