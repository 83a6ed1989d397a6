package historyfile_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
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

func parse(t *testing.T, text string) historyfile.File {
	file, err := historyfile.Parse([]byte(text))
	require.NoError(t, err)
	return file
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
	for name, text := range map[string]string{
		"a failed step's":   marshal(t, want.Events...),
		"human readable":    fixture(t, "checkout-readable.json"),
		"UTF-8 with a BOM":  "\ufeff" + cli,
		"UTF-16":            utf16(unicode.LittleEndian),
		"big-endian UTF-16": utf16(unicode.BigEndian),
		"old enum names":    strings.ReplaceAll(cli, "EVENT_TYPE_MARKER_RECORDED", "MarkerRecorded"),
		"a newer server's":  strings.ReplaceAll(cli, `"eventId"`, `"novelty": [1], "eventId"`),
		"the API's reply":   `{"history": ` + marshal(t, newestFirst...) + `, "nextPageToken": null}`,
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
		"":                                 "empty",
		"\ufeff \r\n":                      "empty",
		`{"events": [` + event:             "truncated",
		event:                              "a single event",
		event + "\n" + event:               "JSON lines",
		"[" + event + "]":                  "a JSON list",
		`{"name": "package"}`:              `no "events" list`,
		`{"history": "long"}`:              `no "events" list`,
		`{"history": {}}`:                  `no "events" list`,
		"null":                             `no "events" list`,
		`{"events": []}`:                   "no Temporal event",
		`{"events": [{"title": "lunch"}]}`: "no Temporal event",
		`{"events": [{"eventId": "x"}]}`:   "not as Temporal writes them: (line 1:25)",
		"{\n\n<html>":                      "not JSON: line 3",
		`{"events": [` + event + "]}\n$ ":  "other text follows",
		"Progress:\n  ID  Time":            "add -o json",
	} {
		_, err := historyfile.Parse([]byte(text))
		require.ErrorContains(t, err, says, text)
	}
}

func TestReadRefusesAFolderAndAnOversizedFile(t *testing.T) {
	folder, err := os.Open(t.TempDir())
	require.NoError(t, err)
	defer func() { _ = folder.Close() }()
	_, err = historyfile.Read(folder)
	require.ErrorContains(t, err, "a folder")

	sparse, err := os.Create(filepath.Join(folder.Name(), "large.json"))
	require.NoError(t, err)
	defer func() { _ = sparse.Close() }()
	require.NoError(t, sparse.Truncate(historyfile.MaxBytes+1))
	_, err = historyfile.Read(sparse)
	require.ErrorContains(t, err, "larger than 500 MB")
}

func TestDamageGivesEventsOrAPrintableCause(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"checkout.json", "checkout-readable.json"} {
		whole := strings.TrimSpace(fixture(t, name))
		for range 200 {
			_, err := historyfile.Parse([]byte(whole[:1+r.IntN(len(whole)-1)]))
			require.ErrorContains(t, err, "truncated")

			damaged := []byte(whole)
			damaged[r.IntN(len(damaged))] = byte(r.IntN(256))
			if file, err := historyfile.Parse(damaged); err != nil {
				require.Equal(t, history.Printable(err.Error()), err.Error())
			} else {
				require.NotEmpty(t, file.Timeline())
			}
		}
	}
}
