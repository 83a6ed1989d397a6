package historyfile_test

import (
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	commonpb "go.temporal.io/api/common/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"golang.org/x/text/encoding/unicode"

	"temporallab/lab/history"
	"temporallab/lab/history/historyfile"
)

// The fixtures are one run of lesson 1's solution: from the temporal CLI, and
// as the Web UI's human-readable download.
func fixture(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

// file is all that Scan gave.
type file struct {
	history.Run
	Partial string
}

func scan(text string) (f file, err error) {
	f.History = &historypb.History{}
	f.Partial, err = historyfile.Scan(strings.NewReader(text), func(event *historypb.HistoryEvent) { f.Events = append(f.Events, event) })
	return f, err
}

func parse(t *testing.T, text string) file {
	f, err := scan(text)
	require.NoError(t, err)
	return f
}

func compress(t *testing.T, text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, text)
	require.NoError(t, errors.Join(err, w.Close()))
	return packed.String()
}

func marshal(t *testing.T, events ...*historypb.HistoryEvent) string {
	text, err := temporalproto.CustomJSONMarshalOptions{Indent: "  "}.Marshal(&historypb.History{Events: events})
	require.NoError(t, err)
	return string(text)
}

func TestEveryFormReadsTheSame(t *testing.T) {
	cli := fixture(t, "checkout.json")
	want := parse(t, cli)
	require.Len(t, want.Events, 13)
	require.Len(t, want.LocalActivityMarkers(), 2)

	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cli, "\n", "\r\n"))
		require.NoError(t, err)
		return text
	}
	newestFirst := slices.Clone(want.Events)
	slices.Reverse(newestFirst)
	shorthand, err := temporalproto.CustomJSONMarshalOptions{
		Metadata: map[string]any{commonpb.EnablePayloadShorthandMetadataKey: true},
	}.Marshal(want.History)
	require.NoError(t, err)
	require.Contains(t, string(shorthand), `"input":[{`)
	for name, text := range map[string]string{
		"gzip":                   compress(t, cli),
		"UTF-16 in gzip":         compress(t, utf16(unicode.LittleEndian)),
		"a bare list":            cli[strings.Index(cli, "[") : strings.LastIndex(cli, "]")+1],
		"the HTTP API's default": `{"history": ` + string(shorthand) + `, "rawHistory": [], "nextPageToken": ""}`,
		"a failed step's":        marshal(t, want.Events...),
		"human readable":         fixture(t, "checkout-readable.json"),
		"UTF-8 with a BOM":       "\ufeff" + cli,
		"UTF-16":                 utf16(unicode.LittleEndian),
		"big-endian UTF-16":      utf16(unicode.BigEndian),
		"old enum names":         strings.ReplaceAll(cli, "EVENT_TYPE_MARKER_RECORDED", "MarkerRecorded"),
		"a newer server's":       strings.ReplaceAll(cli, `"eventId"`, `"novelty": [1], "eventId"`),
		"the API's reply":        `{"history": ` + marshal(t, newestFirst...) + `, "nextPageToken": null}`,
	} {
		got := parse(t, text)
		require.Equal(t, want.Timeline(), got.Timeline(), name)
		require.Equal(t, history.Count(want.Run), history.Count(got.Run), name)
		require.Empty(t, got.Partial, name)
	}
}

func TestPartOfAHistorySaysSo(t *testing.T) {
	events := parse(t, fixture(t, "checkout.json")).Events
	require.Contains(t, parse(t, marshal(t, events[4:]...)).Partial, "event 5 where event 1 should be")
	require.Contains(t, parse(t, `{"history": `+marshal(t, events[:4]...)+`, "nextPageToken": "AA=="}`).Partial, "one page")
}

func TestWhatIsNotAHistoryIsNamed(t *testing.T) {
	const event = `{"eventId": "1", "eventType": "TimerFired"}`
	for text, says := range map[string]string{
		"":                              "empty",
		"\ufeff \r\n":                   "empty",
		`{"events": [` + event:          "truncated",
		event:                           "a single event",
		event + "\n" + event:            "JSON lines",
		`[1, {"title": "lunch"}]`:       "no Temporal event",
		"\x1f\x8b, and no more":         "damaged gzip",
		compress(t, "["+event+"]")[:30]: "truncated",
		"[" + event + `,` + "\n" + `{"eventId": ["1"]}]`:                  "line 2 is not as Temporal writes it",
		`[{"taskId": "` + strings.Repeat("1", 70_000_000):                 "without the end of an event",
		`[{"eventId": 1, "workflowExecutionStartedEventAttributes": []}]`: "unexpected token [",
		`{"name": "package"}`:              `no "events" list`,
		`{"history": "long"}`:              `no "events" list`,
		`{"history": {}}`:                  `no "events" list`,
		"null":                             `no "events" list`,
		`{"events": []}`:                   "no Temporal event",
		`{"events": [{"title": "lunch"}]}`: "no Temporal event",
		`{"events": [{"eventId": "x"}]}`:   `line 1 is not as Temporal writes it: invalid value for int64 type: "x"`,
		"{\n\n<html>":                      "not JSON: line 3",
		`{"events": [` + event + "]}\n$ ":  "other text follows",
		"Progress:\n  ID  Time":            "add -o json",
	} {
		_, err := scan(text)
		require.ErrorContains(t, err, says, "%.80s", text)
		require.NotContains(t, err.Error(), ".go:", "a path in the module cache")
	}
}

func TestAnOversizedFileIsRefusedUnread(t *testing.T) {
	sparse, err := os.Create(filepath.Join(t.TempDir(), "large.json"))
	require.NoError(t, err)
	require.NoError(t, errors.Join(sparse.Truncate(historyfile.MaxBytes+1), sparse.Close()))
	_, err = historyfile.ScanFile(sparse.Name(), nil)
	require.ErrorContains(t, err, "larger than 500 MB")
}

func TestEventsArePassedOnBeforeTheRestIsRead(t *testing.T) {
	text := strings.NewReader("[" + strings.Repeat(`{"eventId": 1, "eventType": "TimerFired"},`, 10_000) + "{}]")
	var unreadAtFirst int
	_, err := historyfile.Scan(text, func(*historypb.HistoryEvent) { unreadAtFirst = max(unreadAtFirst, text.Len()) })
	require.NoError(t, err)
	require.Greater(t, unreadAtFirst, int(text.Size())*9/10)
}

func TestDamageGivesEventsOrAPrintableCause(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"checkout.json", "checkout-readable.json"} {
		whole := strings.TrimSpace(fixture(t, name))
		for range 200 {
			_, err := scan(whole[:1+r.IntN(len(whole)-1)])
			require.ErrorContains(t, err, "truncated")

			damaged := []byte(whole)
			damaged[r.IntN(len(damaged))] = byte(r.IntN(256))
			if file, err := scan(string(damaged)); err != nil {
				require.Equal(t, history.Printable(err.Error()), err.Error())
			} else {
				require.NotEmpty(t, file.Timeline())
			}
		}
	}
}
