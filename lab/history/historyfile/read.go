// Package historyfile reads a history that was saved as JSON: by a failed step,
// the temporal CLI, the Web UI, the HTTP API or any SDK. It reads one event at a
// time. Its errors say what a file is instead.
package historyfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	historypb "go.temporal.io/api/history/v1"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/proto"
)

// MaxBytes is the largest file that is read, after gzip is undone. A history at the server's
// limits, 51,200 events and 50 MB, takes about half of it as indented JSON in UTF-16.
const MaxBytes = 500_000_000

var errTooLarge = fmt.Errorf("it is larger than %d MB, the limit; no server writes such a history", MaxBytes/1_000_000)

// ScanFile is Scan for a file, or for - standard input.
func ScanFile(path string, each func(*historypb.HistoryEvent)) (partial string, err error) {
	if path == "-" {
		return Scan(os.Stdin, each)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return "", errTooLarge
	}
	return Scan(file, each)
}

// Scan passes a history's events to each, oldest first. partial says why they may
// not be the whole history, and is empty if they are. The text may be compressed
// with gzip, and is UTF-8 or what its byte order mark says.
func Scan(r io.Reader, each func(*historypb.HistoryEvent)) (partial string, err error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		if r, err = gzip.NewReader(buffered); err != nil {
			return "", fmt.Errorf("it is a damaged gzip file: %w", err)
		}
	}
	events := &oldestFirst{each: each}
	doc := newDocument(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), events.add)
	if err := errors.Join(doc.read(), events.flush()); err != nil {
		return "", err
	}
	if doc.hasNextPage {
		return "the file is one page of a longer history", nil
	}
	return events.gap, nil
}

// oldestFirst passes events on as they come, unless the first two show that the newest is first.
type oldestFirst struct {
	each func(*historypb.HistoryEvent)

	firstID, seen, passed int64
	reversed              bool
	held                  [][]byte // as protobuf, which takes the least memory
	gap                   string
}

func (o *oldestFirst) add(event *historypb.HistoryEvent) error {
	switch o.seen++; o.seen {
	case 1:
		o.firstID = event.GetEventId()
	case 2:
		o.reversed = event.GetEventId() < o.firstID
	}
	if o.seen == 1 || o.reversed {
		packed, err := proto.Marshal(event)
		o.held = append(o.held, packed)
		return err
	}
	err := o.flush()
	o.pass(event)
	return err
}

func (o *oldestFirst) flush() error {
	for i, packed := range slices.Backward(o.held) {
		o.held[i] = nil
		event := &historypb.HistoryEvent{}
		if err := proto.Unmarshal(packed, event); err != nil {
			return err
		}
		o.pass(event)
	}
	o.held = nil
	return nil
}

// pass relies on a server numbering events from 1, with none left out.
func (o *oldestFirst) pass(event *historypb.HistoryEvent) {
	if o.passed++; event.GetEventId() != o.passed && o.gap == "" {
		o.gap = fmt.Sprintf("the file has event %d where event %d should be", event.GetEventId(), o.passed)
	}
	o.each(event)
}
