// Package historyfile reads a history that was saved as JSON: by a failed step,
// the temporal CLI, the Web UI or any SDK. Its errors say what a file is instead.
package historyfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"temporallab/lab/history"
)

// MaxBytes is the largest file that is read. A history at the server's limits,
// 51,200 events and 50 MB, takes about half of it as indented JSON in UTF-16.
const MaxBytes = 500_000_000

var errTooLarge = fmt.Errorf("it is larger than %d MB, the limit; no server writes such a history", MaxBytes/1_000_000)

// File is a history that was read, with its oldest event first.
type File struct {
	history.Run

	// Partial says why the events may not be the whole history. It is empty if they are.
	Partial string
}

// Read reads an open file, which may be a pipe.
func Read(file *os.File) (File, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return File{}, err
	case info.IsDir():
		return File{}, errors.New("it is a folder; name a history's JSON file")
	case info.Size() > MaxBytes:
		return File{}, errTooLarge
	}
	raw := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := raw.ReadFrom(io.LimitReader(file, MaxBytes+1)); err != nil {
		return File{}, err
	}
	if raw.Len() > MaxBytes {
		return File{}, errTooLarge
	}
	return Parse(raw.Bytes())
}

// Parse reads a file's content: UTF-8, or what its byte order mark says.
func Parse(raw []byte) (File, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return File{}, err
	}
	h, err := unmarshal(text)

	// The SDK skips fields that it does not know, so the API's reply, which
	// wraps a page of the history, comes back empty.
	var reply struct {
		History       json.RawMessage
		NextPageToken string
	}
	if err == nil && len(h.Events) == 0 && json.Unmarshal(text, &reply) == nil && bytes.HasPrefix(reply.History, []byte("{")) {
		text = reply.History
		h, err = unmarshal(text)
	}
	if err != nil || !slices.ContainsFunc(h.Events, isEvent) {
		return File{}, diagnose(text, err)
	}

	if h.Events[0].GetEventId() > h.Events[len(h.Events)-1].GetEventId() {
		slices.Reverse(h.Events)
	}
	file := File{Run: history.Run{History: h}, Partial: firstGap(h.Events)}
	if reply.NextPageToken != "" {
		file.Partial = "the file is one page of a longer history"
	}
	return file, nil
}

func unmarshal(text []byte) (*historypb.History, error) {
	h, err := client.HistoryFromJSON(bytes.NewReader(text), client.HistoryJSONOptions{})
	if err != nil && strings.Contains(err.Error(), "invalid value for bytes") {
		if h, err := client.HistoryFromJSON(bytes.NewReader(encodePayloads(text)), client.HistoryJSONOptions{}); err == nil {
			return h, nil
		}
	}
	return h, err
}

func isEvent(event *historypb.HistoryEvent) bool {
	return event.GetEventId() > 0 && event.GetEventType() != enumspb.EVENT_TYPE_UNSPECIFIED
}

// firstGap relies on a server numbering events from 1, with none left out.
func firstGap(events []*historypb.HistoryEvent) string {
	for i, event := range events {
		if event.GetEventId() != int64(i+1) {
			return fmt.Sprintf("the file has event %d where event %d should be", event.GetEventId(), i+1)
		}
	}
	return ""
}

// Open reads the history in a file, or for - in standard input.
func Open(path string) (File, error) {
	if path == "-" {
		return Read(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer func() { _ = file.Close() }()
	return Read(file)
}
