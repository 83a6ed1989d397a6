package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/proto"

	"temporallab/lab/internal/proc"
)

func (b *Bench) history(ctx context.Context) error {
	lab, err := os.Executable()
	if err != nil {
		return err
	}
	var tasks []func() (time.Duration, error)
	for _, events := range []int{50_000, 5000} {
		path := filepath.Join(b.Scratch, fmt.Sprint(events, ".json"))
		if err := b.writeHistory(path, events); err != nil {
			return err
		}
		tasks = append(tasks, func() (time.Duration, error) {
			start := time.Now()
			err := proc.Run(ctx, exec.Command(lab, "history", path))
			return time.Since(start), err
		})
	}
	seconds, err := medians(3, tasks...)
	if err != nil {
		return err
	}
	b.Report(Row{"lab history: 50,000 events to 5,000", seconds[0], seconds[1], "s", 12})
	b.Report(Row{"lab history: 50,000 events", seconds[0], 2, "s", 1})
	return nil
}

// writeHistory stretches a recorded history by repeating its activity.
func (b *Bench) writeHistory(path string, length int) error {
	file, err := os.Open(filepath.Join(b.Lessons[0].Dir(), "testdata", "address-before.json"))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	recorded, err := client.HistoryFromJSON(file, client.HistoryJSONOptions{})
	if err != nil {
		return err
	}
	start, activity := recorded.Events[:4], recorded.Events[4:10]
	long := &historypb.History{Events: slices.Clone(start)}
	for i := 0; len(long.Events) < length; i++ {
		event := proto.CloneOf(activity[i%len(activity)])
		event.EventId = int64(len(long.Events) + 1)
		long.Events = append(long.Events, event)
	}
	text, err := temporalproto.CustomJSONMarshalOptions{Indent: "  "}.Marshal(long)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}
