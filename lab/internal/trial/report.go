package trial

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"temporallab/lab/bank"
	"temporallab/lab/history"
	"temporallab/lab/internal/course"
)

// Report is what a run measured. In lesson 1 an account is an order, and the
// counts are those of the lesson's own workflow.
type Report struct {
	Lesson  int    `json:"lesson"`
	Pattern string `json:"pattern"`
	Colour  string `json:"-"`
	Server  string `json:"server"`

	OK      bool     `json:"ok"`                // no problem and no fault
	Problem string   `json:"problem,omitempty"` // why it did not run to its end; the figures stop there
	Faults  []string `json:"faults"`            // where a finished run and the ledger disagree

	// MachineFault means that the Problem is not in the code: the server died, for example.
	MachineFault bool `json:"machine_fault,omitempty"`

	Incidents    []string `json:"incidents,omitempty"`     // their stories
	RightFailure string   `json:"right_failure,omitempty"` // the error of a batch that had to fail, and did
	Cost         *Cost    `json:"incident_cost,omitempty"`

	// From the ledger.
	Accounts      int        `json:"accounts"`
	Credited      int        `json:"credited"`
	Failed        int        `json:"failed"`
	Unknown       int        `json:"unknown"`
	Lost          int        `json:"lost"`
	CreditedTwice int        `json:"credited_twice"`
	Repeated      int        `json:"repeated"` // sent for crediting again, and stopped by the idempotency key
	Interest      bank.Cents `json:"interest_cents"`
	PeakInFlight  int        `json:"peak_in_flight"`
	RefusedCalls  int        `json:"refused_calls"`
	LongestPause  float64    `json:"longest_pause_seconds"` // from one finished account to the next

	Seconds         float64      `json:"seconds"` // from the start request to the result
	Events          int          `json:"events"`
	HistoryBytes    int          `json:"history_bytes"`
	Executions      int          `json:"executions"`
	Heartbeats      int          `json:"heartbeats"`        // that the server accepted, from any worker
	Actions         int          `json:"actions"`           // an estimate, heartbeats included
	PeakWorkerBytes uint64       `json:"peak_worker_bytes"` // the largest worker's resident memory, sampled
	Kills           []LandedKill `json:"kills"`
	Deploys         []LandedKill `json:"deploys,omitempty"`

	Local   *Checkout `json:"local,omitempty"`
	Regular *Checkout `json:"regular,omitempty"`

	Result   *bank.Result `json:"-"` // what a batch's workflow returned
	Timeline []Span       `json:"-"`
}

// LandedKill is a kill that came while the work was under way.
type LandedKill struct {
	Seconds float64 `json:"seconds"`
	Settled int     `json:"settled"` // accounts, by then
}

// Checkout is what one order costs in lesson 1: means, and percentiles of latency.
type Checkout struct {
	Events       float64 `json:"events"`
	Markers      float64 `json:"local_activity_markers"`
	HistoryBytes float64 `json:"history_bytes"`
	Actions      float64 `json:"actions"`
	P50Millis    float64 `json:"p50_ms"`
	P99Millis    float64 `json:"p99_ms"`
}

// NewReport returns the report of a run that has measured nothing.
func NewReport(lesson course.Lesson, options Options) Report {
	var stories []string
	for _, incident := range options.Incidents {
		stories = append(stories, incident.Tell())
	}
	return Report{
		Lesson: lesson.Number, Pattern: lesson.Pattern, Colour: lesson.Colour, Accounts: options.Bank.Accounts,
		Incidents: stories, Faults: []string{}, Kills: []LandedKill{},
	}
}

func (r *Report) addCounts(counts history.Counts) {
	r.Events, r.HistoryBytes, r.Executions = counts.Events, counts.Bytes, counts.Executions
	r.Actions = counts.Actions + r.Heartbeats
}

// Title names the report's lesson and pattern.
func (r Report) Title() string { return fmt.Sprint(r.Lesson, ": ", r.Pattern) }

// Figure is one line of a table of batch reports.
type Figure struct {
	Name     string
	Headline bool // one of the costs that a chart shows
	Value    func(Report) float64
	format   func(float64) string
}

// Text is the figure as people read it, or a dash if the run did not finish.
func (f Figure) Text(r Report) string {
	if r.Problem != "" {
		return "-"
	}
	return f.format(f.Value(r))
}

// Figures are the lines of that table, in order.
var Figures = []Figure{
	{"Time", true, func(r Report) float64 { return r.Seconds }, func(s float64) string { return fmt.Sprintf("%.2f s", s) }},
	{"Events", true, func(r Report) float64 { return float64(r.Events) }, humanize.Commaf},
	{"History size", true, func(r Report) float64 { return float64(r.HistoryBytes) }, size},
	{"Workflow executions", false, func(r Report) float64 { return float64(r.Executions) }, humanize.Commaf},
	{"Cloud Actions, estimated", true, func(r Report) float64 { return float64(r.Actions) }, humanize.Commaf},
	{"Heartbeats among them", false, func(r Report) float64 { return float64(r.Heartbeats) }, humanize.Commaf},
	{"Peak worker memory", false, func(r Report) float64 { return float64(r.PeakWorkerBytes) }, size},
	{"Workers killed", false, func(r Report) float64 { return float64(len(r.Kills)) }, humanize.Commaf},
	{"Accounts credited", false, func(r Report) float64 { return float64(r.Credited) }, humanize.Commaf},
	{"Failed", false, func(r Report) float64 { return float64(r.Failed) }, humanize.Commaf},
	{"Lost", false, func(r Report) float64 { return float64(r.Lost) }, humanize.Commaf},
	{"Credited twice", false, func(r Report) float64 { return float64(r.CreditedTwice) }, humanize.Commaf},
	{"Repeated harmlessly", false, func(r Report) float64 { return float64(r.Repeated) }, humanize.Commaf},
}

func size(bytes float64) string { return humanize.Bytes(uint64(bytes)) }
