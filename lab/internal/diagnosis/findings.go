package diagnosis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	enumspb "go.temporal.io/api/enums/v1"

	"temporallab/lab/internal/estimate"
)

// Finding is something that makes a job slow, expensive or likely to fail.
type Finding struct {
	Kind     string `json:"kind"`
	Workflow string `json:"workflow"`
	Title    string `json:"title"`
	Evidence string `json:"evidence"`
	Advice   string `json:"advice"`
	Command  string `json:"command,omitempty"` // shows what a change would save
	Step
}

// Step is where the course deals with a finding.
type Step struct {
	Lesson    int    `json:"lesson"`
	Number    int    `json:"step"`
	StepTitle string `json:"step_title"`
}

var (
	localStep     = Step{1, 2, "run two local activities and a regular one"}
	slowLocalStep = Step{1, 11, "take slow work out of a local activity"}
	childrenStep  = Step{2, 15, "run several children at once"}
	fanOutStep    = Step{3, 2, "fan out, then fan in"}
	windowStep    = Step{3, 8, "slide a window"}
	continueStep  = Step{3, 9, "wait, then continue as new"}
	ownInputStep  = Step{3, 5, "count the events"}
	heartbeatStep = Step{4, 4, "send heartbeats on a timer"}
	chunkStep     = Step{5, 1, "process one chunk"}
	cursorStep    = Step{5, 3, "keep the input small"}
)

// Each rule returns nil if it finds nothing. What can stop a job comes before what only costs money.
var rules = []func(*Job, *workflow) *Finding{
	longHistory, largePayload, manyPending, noHeartbeatTimeout, oneAtATime, costPerItem, listCarried, inputCopied, slowLocal, couldBeLocal,
}

// Findings applies every rule to every type of workflow in the job.
func (j *Job) Findings() []Finding {
	findings := []Finding{}
	for _, rule := range rules {
		for _, name := range slices.Sorted(maps.Keys(j.workflows)) {
			if finding := rule(j, j.workflows[name]); finding != nil {
				finding.Workflow = j.workflows[name].name
				findings = append(findings, *finding)
			}
		}
	}
	return findings
}

func longHistory(_ *Job, w *workflow) *Finding {
	const warning = 5 // the server logs one at a fifth of each limit
	if w.mostEvents < estimate.MaxEvents/warning && w.mostBytes < estimate.MaxHistoryBytes/warning {
		return nil
	}
	return &Finding{Kind: "long-history", Title: "A run's history is near the server's limit", Step: continueStep,
		Evidence: fmt.Sprintf("One run of %s has %s events and %s. The server terminates a run at %s events or 50 MiB.",
			w.name, comma(w.mostEvents), size(w.mostBytes), comma(estimate.MaxEvents)),
		Advice: "Continue as new when the server suggests it."}
}

func largePayload(_ *Job, w *workflow) *Finding {
	if w.largestEventBytes < estimate.MaxPayloadBytes/4 {
		return nil
	}
	event := w.largestEvent
	return &Finding{Kind: "large-payload", Title: "A payload is near the server's limit", Step: cursorStep,
		Evidence: fmt.Sprintf("Event %d of %s (%s) takes %s. The server warns at 512 KiB, and refuses a payload over 2 MiB.",
			event.ID, w.name, event.Type, size(w.largestEventBytes)),
		Advice: "Pass an ID or a cursor (a place in a list), and let an activity read the data."}
}

func manyPending(_ *Job, w *workflow) *Finding {
	const advised = 500 // by Temporal Cloud
	if w.mostPending <= advised {
		return nil
	}
	return &Finding{Kind: "many-pending", Title: "Too much work is started at once", Step: windowStep,
		Evidence: fmt.Sprintf("One run of %s waits for %s activities or children at once. With more than 2,000 of either, it cannot go on.",
			w.name, comma(w.mostPending)),
		Advice: "Start a fixed number, and then start the next one each time that one ends."}
}

func noHeartbeatTimeout(_ *Job, w *workflow) *Finding {
	c := w.most(func(c *calls) int {
		isLong := c.longest >= time.Minute || (c.longest >= time.Second && c.allowed >= 10*time.Minute)
		if c.isChild || c.heartbeatTimeout > 0 || !isLong {
			return 0
		}
		return int(c.longest.Seconds())
	})
	if c == nil {
		return nil
	}
	wait := "for ever"
	if c.allowed > 0 {
		wait = "for up to " + estimate.Words(c.allowed.Seconds())
	}
	return &Finding{Kind: "no-heartbeat-timeout", Title: "A long activity has no heartbeat timeout", Step: heartbeatStep,
		Evidence: fmt.Sprintf("%s ran for %s, with no HeartbeatTimeout. If its worker dies, the server waits %s, and then the work starts again.",
			c.name, estimate.Words(c.longest.Seconds()), wait),
		Advice: "Set a HeartbeatTimeout, and send heartbeats that say how far the work is."}
}

func oneAtATime(_ *Job, w *workflow) *Finding {
	c := w.loop(10, 10)
	if c == nil || c.overlapped {
		return nil
	}
	step := fanOutStep
	if c.isChild {
		step = childrenStep
	}
	return &Finding{Kind: "one-at-a-time", Title: fmt.Sprintf("The %s run one at a time", c.plural()), Step: step,
		Evidence: fmt.Sprintf("%s started %s %s times, each after the one before had ended. That took %s.",
			w.name, c.name, comma(c.count), estimate.Words(w.elapsed.Seconds())),
		Advice: "If they do not depend on each other, run several at once."}
}

func costPerItem(j *Job, w *workflow) *Finding {
	const chunkBytes = 2000 // an activity that takes or returns more is likely to handle many items
	c := w.loop(10, 50)
	if c == nil || (!c.isChild && c.bytes/c.count > chunkBytes) {
		return nil
	}
	items := float64(c.count)
	events, actions, rest := float64(w.Events)/items, float64(w.Actions)/items, ""
	command := fmt.Sprintf("go tool lab estimate --items %d --latency %v", c.count/w.starts(), mean(c.took, c.ended))
	if own := j.workflows[c.name]; c.isChild && own != nil && own != w {
		each := func(n int) float64 { return float64(n) / float64(own.starts()) }
		events, actions = events+each(own.Events), actions+each(own.Actions)
		command += fmt.Sprintf(" --activities-per-item %.3g", each(own.ByType[enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED]))
	} else if c.isChild && own == nil {
		rest = ", and also the child's own history, which was not read"
	}
	return &Finding{Kind: "cost-per-item", Title: "Every item adds to the history and to the bill", Step: chunkStep, Command: command,
		Evidence: fmt.Sprintf("%s started %s %s times. If each is one item, an item costs %.1f events and %.1f Actions%s. %s",
			w.name, c.name, comma(c.count), events, actions, rest, w.limits(c.count)),
		Advice: "That is the price of seeing and retrying each item by itself. If you do not need that, give many items to one activity."}
}

// limits says how large a batch of such items can grow.
func (w *workflow) limits(items int) string {
	byEvents := estimate.MaxEvents * items / w.Events
	byBytes := estimate.MaxHistoryBytes * items / max(w.Bytes-w.inputBytes-w.carried.bytes, 1)
	limit := comma(estimate.MaxEvents) + " events"
	if byBytes < byEvents {
		limit = "50 MiB"
	}
	text := fmt.Sprintf("A run that does not continue as new is terminated at about item %s, with %s.", comma(min(byEvents, byBytes)), limit)
	if w.continued > 0 || w.ByType[enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW] > 0 {
		text = fmt.Sprintf("One run would reach the limit of %s at about item %s, but this workflow continues as new.", limit, comma(min(byEvents, byBytes)))
	}
	if list := w.largestInput; list.items >= 10 {
		text += fmt.Sprintf(" Its input lists %s items, and reaches the limit of 2 MiB at about %s.",
			comma(list.items), comma(estimate.MaxPayloadBytes*list.items/list.bytes))
	}
	return text
}

func listCarried(_ *Job, w *workflow) *Finding {
	if w.carried.count == 0 {
		return nil
	}
	list := ""
	if w.largestInput.items > 1 {
		list = fmt.Sprintf(", with a list of %s items", comma(w.largestInput.items))
	}
	const storedTwice = 2 // at the end of one run, and at the start of the next
	return &Finding{Kind: "list-carried", Title: "The same data is carried from run to run", Step: cursorStep,
		Evidence: fmt.Sprintf("The input of %s takes %s%s. %s passed much of it on to the next, which stored %s more.",
			w.name, size(w.largestInput.bytes), list, counted(w.carried.count, "run"), size(storedTwice*w.carried.bytes)),
		Advice: "Carry a cursor (a place in the list), and let an activity read the next page."}
}

func inputCopied(_ *Job, w *workflow) *Finding {
	if w.copied.count < 3*w.Executions {
		return nil
	}
	return &Finding{Kind: "input-copied", Title: "The whole input is passed on again and again", Step: ownInputStep,
		Evidence: fmt.Sprintf("%s gave most of its own input to %s activities or children. That is %s of its %s.",
			w.name, comma(w.copied.count), size(w.copied.bytes), size(w.Bytes)),
		Advice: "Give each one only what it needs."}
}

func slowLocal(_ *Job, w *workflow) *Finding {
	if w.slowLocalTook < 2*time.Second && (w.WorkflowTaskHeartbeats == 0 || w.slowLocal == "") {
		return nil
	}
	evidence := fmt.Sprintf("A workflow task of %s stayed open for %s, while it ran the local activity %s. Signals had to wait.",
		w.name, estimate.Words(w.slowLocalTook.Seconds()), w.slowLocal)
	if w.WorkflowTaskHeartbeats > 0 {
		evidence += fmt.Sprintf(" To keep the task open, the worker sent %s, of 3 events and an Action each.", counted(w.WorkflowTaskHeartbeats, "heartbeat"))
	}
	return &Finding{Kind: "slow-local-activity", Title: "A local activity is slow", Step: slowLocalStep, Evidence: evidence,
		Advice: "Make it a regular activity."}
}

func couldBeLocal(_ *Job, w *workflow) *Finding {
	const short, named = 50 * time.Millisecond, 4
	var names []string
	count := 0
	for _, c := range w.calls {
		// A heartbeat timeout says that the author expects long work.
		if !c.isChild && c.ended > 0 && !c.troubled && c.heartbeatTimeout == 0 && mean(c.took, c.ended) < short {
			names, count = append(names, c.name), count+c.count
		}
	}
	if len(names) < 2 { // one alone is likely to be what the workflow is for
		return nil
	}
	if slices.Sort(names); len(names) > named {
		names = append(names[:named], fmt.Sprint(len(names)-named, " more"))
	}
	return &Finding{Kind: "could-be-local", Title: "Some short activities could perhaps be local", Step: localStep,
		Evidence: fmt.Sprintf("In %s, %s take under %v on average. They ran %s times, for up to 6 events and an Action each.",
			w.name, english.WordSeries(names, "and"), short, comma(count)),
		Advice: "A local activity costs one event. Use one only for work that needs no network and is safe to repeat. A history cannot show that."}
}

// loop returns the child, or else the activity, that a batch starts once for each item.
// There is none in a workflow that waits for a timer or a message before most of its calls.
func (w *workflow) loop(children, activities int) *calls {
	waits := w.ByType[enumspb.EVENT_TYPE_TIMER_FIRED] + w.ByType[enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED] +
		w.ByType[enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED]
	repeated := func(isChild bool, least int) *calls {
		return w.most(func(c *calls) int {
			if c.isChild != isChild || c.count/w.starts() < least || (!c.overlapped && 2*waits > c.count) {
				return 0
			}
			return c.count
		})
	}
	return cmp.Or(repeated(true, children), repeated(false, activities))
}

// most returns the calls with the highest score, or nil if none is above 0.
func (w *workflow) most(score func(*calls) int) (best *calls) {
	for _, c := range w.calls {
		if score(c) > 0 && (best == nil || cmp.Or(score(c)-score(best), strings.Compare(best.name, c.name)) > 0) {
			best = c
		}
	}
	return best
}

func (c callee) plural() string {
	if c.isChild {
		return "children"
	}
	return "activities"
}

func mean(total time.Duration, n int) time.Duration {
	return (total / time.Duration(max(n, 1))).Round(time.Millisecond)
}

func comma(n int) string { return humanize.Comma(int64(n)) }

func size(bytes int) string { return humanize.Bytes(uint64(bytes)) }
