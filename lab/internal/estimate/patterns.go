package estimate

import (
	"cmp"
	"fmt"
	"math"
)

// The sizes that the solutions choose.
const (
	childrenPerRun   = 400
	activitiesPerRun = 1000
	maxWindow        = 1000
	chunkSize        = 500
	chunksPerRun     = 100
	deadline         = 24 * 3600 // seconds, for one activity
)

// Measured on the machine of docs/performance.md. Times are in seconds.
const (
	listedBytes = 115 // an account in an input
	idBytes     = 15  // an ID in a page

	eventTime    = 0.0015  // when one event waits for the one before
	busyTime     = 0.0009  // for each event, when the server has no pause
	bankCallTime = 0.00007 // for each item of a pool, even an instant one
	startTime    = 0.05
)

const eventsPerRun = 5

func (j Job) children() Estimate {
	n, runs := j.items(), math.Ceil(j.items()/childrenPerRun)
	own := eventsPerRun + 6*j.Activities
	fewest, most := n*(own+3)+eventsPerRun*runs, n*(own+9)+eventsPerRun*runs
	events := most
	if j.Children > 1 {
		events = (fewest + 2*most) / 3
	}
	seconds := max(j.inRuns(childrenPerRun, j.Children)+n/min(n, float64(j.Children))*(own+9)*eventTime, events*busyTime)
	return newEstimate(2, "children", j.Children, seconds, events, fewest, most,
		132*events+j.listBytes(childrenPerRun), runs+n*(2+j.Activities))
}

func (j Job) activities() Estimate {
	n, runs, window := j.items(), math.Ceil(j.items()/activitiesPerRun), min(j.Concurrency, maxWindow)
	fewest, most := 3*n+(eventsPerRun+3)*runs, 6*n+eventsPerRun*runs
	events := most
	if window > 1 {
		events = (fewest + most) / 2
	}
	seconds := max(j.inRuns(activitiesPerRun, window)+n/min(n, float64(window))*6*eventTime, (fewest+events)/2*busyTime)
	const heartbeatEvery = 5 // seconds
	heartbeats := n * math.Floor(j.Latency.Seconds()/heartbeatEvery)
	return newEstimate(3, "activities", window, seconds, events, fewest, most,
		470*n+105*events+j.listBytes(activitiesPerRun), runs+n+heartbeats)
}

func (j Job) pool() Estimate {
	const events = eventsPerRun + 6
	seconds := max(j.drain(j.items(), j.Concurrency), j.items()*bankCallTime)
	// The list is in the workflow's input and in the activity's. A heartbeat goes out each second.
	e := newEstimate(4, "goroutines", j.Concurrency, seconds, events, events, events, 1500+2*j.listBytes(math.Inf(1)), 2+math.Ceil(seconds+0.001))
	e.Problem = overDeadline("The one activity", seconds)
	return e
}

func (j Job) chunks() Estimate {
	const slotsEach, rateEach, mostAtOnce = 10, 5, 40
	atOnce := float64(min(j.Concurrency/slotsEach, mostAtOnce))
	if j.Rate > 0 {
		atOnce = min(atOnce, math.Floor(j.Rate/rateEach))
	}
	perRun := float64(cmp.Or(j.ChunksPerRun, chunksPerRun))
	atOnce = min(max(atOnce, 1), perRun)

	// A wave runs its chunks side by side, and each of them sends a heartbeat a second.
	wave := func(items float64) float64 { return max(j.drain(items, j.Concurrency), items*bankCallTime) }
	inWaves := func(of func(items float64) float64) float64 {
		return inGroups(j.items(), perRun*chunkSize, func(items float64) float64 { return inGroups(items, atOnce*chunkSize, of) })
	}
	seconds := inWaves(wave)
	heartbeats := inWaves(func(items float64) float64 {
		chunks := math.Ceil(items / chunkSize)
		typical := max(j.drain(items/chunks, int(float64(j.Concurrency)/chunks)), j.floor(items, j.Concurrency))
		return chunks * math.Ceil(min(typical, wave(items))+0.001)
	})

	chunks := math.Ceil(j.items() / chunkSize)
	runs, activities := math.Ceil((chunks+1)/perRun), 2*chunks+1 // a page and a pool for each chunk, and an empty page
	most := eventsPerRun*runs + 6*activities
	fewest := most - 3*chunks
	events := most - math.Floor(chunks/2)
	e := newEstimate(5, "chunks", j.Concurrency, seconds, events, fewest, most,
		2*idBytes*j.items()+145*events, runs+activities+heartbeats)
	e.Problem = overDeadline("One chunk", wave(min(j.items(), atOnce*chunkSize)))
	return e
}

func (j Job) items() float64 { return float64(j.Items) }

// floor is the least time for some items, if the slots are always busy.
func (j Job) floor(items float64, slots int) float64 {
	seconds := items * j.Latency.Seconds() / float64(slots)
	if j.Rate > 0 {
		return max(seconds, items/j.Rate)
	}
	return seconds
}

// drain is the time until the last of some items has ended.
func (j Job) drain(items float64, slots int) float64 {
	width := min(items, float64(max(slots, 1)))
	rounds, last := math.Ceil(items/width)-1, 1.0 // in latencies: until the last item starts, and from then
	if !j.Exact && width > 1 {
		const slowEvery, slowTakes, longestOther, leftToDo = 50, 5, 1.3, 0.7
		rounds, last = max(items/width-leftToDo, 0), longestOther
		if items >= slowEvery*math.Ln2 { // more likely than not, a slow one is among them
			last = max(last, slowTakes-min(slowEvery/width, rounds))
		}
		if items == width {
			rounds = 0
		}
	}
	lastStart := rounds * j.Latency.Seconds()
	if j.Rate > 0 && items/j.Rate > lastStart {
		lastStart = items / j.Rate
		last = max(min(last, 1), last-50/j.Rate/max(j.Latency.Seconds(), 1e-9)) // the last slow one began 50 items earlier
	}
	return lastStart + last*j.Latency.Seconds()
}

// inRuns is the time of a batch in which each run waits for its slowest item.
func (j Job) inRuns(perRun float64, slots int) float64 {
	return inGroups(j.items(), perRun, func(items float64) float64 { return j.drain(items, slots) })
}

// inGroups adds up a figure over full groups of items, and a smaller last one.
func inGroups(items, size float64, of func(items float64) float64) float64 {
	sum := math.Floor(items/size) * of(size)
	if rest := math.Mod(items, size); rest > 0 {
		sum += of(rest)
	}
	return sum
}

// listBytes is the list in the first input, and twice more, shorter each time, between two runs.
func (j Job) listBytes(perRun float64) float64 {
	if j.Items > MaxListedItems {
		return 0
	}
	listed := j.items()
	for left := j.items() - perRun; left > 0; left -= perRun {
		listed += 2 * left
	}
	return listedBytes * listed
}

func overDeadline(what string, seconds float64) string {
	if seconds <= deadline {
		return ""
	}
	return fmt.Sprintf("%s would take %s, and its Deadline is 24 hours unless you raise it.", what, Words(seconds))
}

func newEstimate(lesson int, pattern string, atOnce int, seconds, events, fewest, most, bytes, actions float64) Estimate {
	whole := func(x float64) int64 { return int64(math.Round(min(x, 9e18))) }
	return Estimate{
		Lesson: lesson, Pattern: pattern, AtOnce: atOnce, Seconds: math.Round((startTime+seconds)*100) / 100,
		Events: whole(events), FewestEvents: whole(fewest), MostEvents: whole(most), HistoryBytes: whole(bytes), Actions: whole(actions),
	}
}
