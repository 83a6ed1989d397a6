// Package estimate says what a batch of any size would cost in each of the four
// batch patterns, with one formula for each. `lab bench estimate` holds them against real runs.
package estimate

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"
)

// The server's default limits.
const (
	MaxPayloadBytes = 2 << 20
	MaxEvents       = 51_200
	MaxHistoryBytes = 50 << 20
)

// MaxListedItems is how many of the course's accounts fit in one input, beside its other fields.
const MaxListedItems = (MaxPayloadBytes - 1024) / listedBytes

// CourseActivities is how many activities the child of an average account runs.
const CourseActivities = 7.375

// Job is a batch. Its items are like the course's accounts.
type Job struct {
	Items       int
	Latency     time.Duration // of an item, on average
	Exact       bool          // otherwise one item in fifty takes five times as long, and the rest vary
	Concurrency int           // items in flight, except with children
	Rate        float64       // items a second; 0 means no limit

	Children     int     // at once
	Activities   float64 // in each child
	ChunksPerRun int     // 0 means the solution's default
}

// Estimate is what one pattern would cost.
type Estimate struct {
	Lesson       int     `json:"lesson"`
	Pattern      string  `json:"pattern"`
	AtOnce       int     `json:"at_once"`
	Seconds      float64 `json:"seconds"`
	Events       int64   `json:"events"`
	FewestEvents int64   `json:"events_min"` // results that arrive together share a workflow task
	MostEvents   int64   `json:"events_max"`
	HistoryBytes int64   `json:"history_bytes"`
	Actions      int64   `json:"actions"`           // heartbeats included
	Problem      string  `json:"problem,omitempty"` // the limit that rules the pattern out
	Recommended  bool    `json:"recommended"`       // if cost comes first
}

// Check refuses a job that makes no sense.
func (j Job) Check() error {
	const maxItems, maxLatency, maxChildren, maxActivities, slowest = 1_000_000_000_000, 24 * time.Hour, 400, 8000, 0.01
	switch {
	case j.Items < 1 || int64(j.Items) > maxItems:
		return fmt.Errorf("the number of items must be from 1 to %s, not %d", humanize.Comma(maxItems), j.Items)
	case j.Latency < 0 || j.Latency > maxLatency:
		return fmt.Errorf("the latency must be from 0 to 24h, not %v", j.Latency)
	case j.Concurrency < 1:
		return fmt.Errorf("the concurrency must be at least 1, not %d", j.Concurrency)
	case j.Children < 1 || j.Children > maxChildren:
		return fmt.Errorf("the number of children must be from 1 to %d, not %d", maxChildren, j.Children)
	case !(j.Activities >= 0 && j.Activities <= maxActivities): // NaN fails both
		return errors.New("the activities for each item must be from 0 to 8,000, which nearly fills a child's history")
	case j.Rate != 0 && (!(j.Rate >= slowest) || math.IsInf(j.Rate, 0)):
		return fmt.Errorf("the rate must be at least %v items a second, or 0 for no limit, not %v", slowest, j.Rate)
	}
	return nil
}

// All returns an estimate for each of lessons 2 to 5.
func (j Job) All() []Estimate {
	children, activities, pool, chunks := j.children(), j.activities(), j.pool(), j.chunks()
	if j.Items > MaxListedItems {
		for _, e := range []*Estimate{&children, &activities, &pool} {
			e.Problem = fmt.Sprintf("The input lists every item, and a payload of 2 MiB holds about %s items of %d bytes. "+
				"These figures leave the list out, as if a cursor replaced it.", humanize.Comma(MaxListedItems), listedBytes)
		}
	}
	// The flowchart of docs/choosing.md.
	const chunksFrom, poolTimeout = 10_000, 30 * time.Minute
	chunks.Recommended = j.Items >= chunksFrom || j.floor(j.items(), j.Concurrency) >= poolTimeout.Seconds()
	pool.Recommended = !chunks.Recommended
	return []Estimate{children, activities, pool, chunks}
}

// Words writes a number of seconds for people.
func Words(seconds float64) string {
	const minute, hour, day = 60, 3600, 86_400
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	case seconds < 2*minute:
		return fmt.Sprintf("%.1f s", seconds)
	case seconds < 2*hour:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.1f hours", seconds/hour)
	}
	return humanize.Commaf(math.Round(seconds/day)) + " days"
}
