package bank

import (
	"fmt"
	"slices"
)

// MaxNamedFailures is how many failures a Result names. The bank has them all
// (see Bank.RecordFailure), so a result stays small even if every account fails.
const MaxNamedFailures = 20

const maxReasonBytes = 200

// Failure is an account that somebody must look at.
type Failure struct {
	AccountID  string
	Reason     string
	Unknown    bool `json:",omitempty"` // it may have been paid: the bank could not say
	Stuck      bool `json:",omitempty"` // the bank did not reject it, but kept failing on it
	Unrecorded bool `json:",omitempty"` // RecordFailure would not take it either
}

// Result accounts for every item of a batch. Its methods are not safe for
// concurrent use, and never change a copy that was taken earlier.
type Result struct {
	Credited        int
	AlreadyCredited int       `json:",omitempty"` // by an earlier batch; only a child's workflow ID can tell
	Failed          int       // not paid
	Unknown         int       `json:",omitempty"` // the bank could not say whether it paid
	Stuck           int       `json:",omitempty"` // how many of Failed and Unknown were stuck
	Unrecorded      int       `json:",omitempty"` // accounts whose failure the bank would not record
	Interest        Cents     // the sum paid to the Credited accounts
	Failures        []Failure `json:",omitempty"` // the first MaxNamedFailures of Failed and Unknown
}

// AddCredit counts an account that was credited.
func (r *Result) AddCredit(interest Cents) {
	r.Credited++
	r.Interest += interest
}

// AddFailure counts an account as Failed or as Unknown, and names it if there is room.
func (r *Result) AddFailure(failure Failure) {
	if failure.Unknown {
		r.Unknown++
	} else {
		r.Failed++
	}
	if failure.Stuck {
		r.Stuck++
	}
	if failure.Unrecorded {
		r.Unrecorded++
	}
	r.name(failure)
}

// Merge adds another result to this one.
func (r *Result) Merge(other Result) {
	r.Credited += other.Credited
	r.AlreadyCredited += other.AlreadyCredited
	r.Failed += other.Failed
	r.Unknown += other.Unknown
	r.Stuck += other.Stuck
	r.Unrecorded += other.Unrecorded
	r.Interest += other.Interest
	for _, failure := range other.Failures {
		r.name(failure)
	}
}

// Total is the number of accounts that the result covers.
func (r *Result) Total() int {
	return r.Credited + r.AlreadyCredited + r.Failed + r.Unknown
}

// Summary says how far a batch has got, for the error of one that stops early.
// An account that it had begun and not finished may be paid too.
func (r *Result) Summary() string {
	return fmt.Sprintf("at least %d credited, %d failed and %d unknown", r.Credited+r.AlreadyCredited, r.Failed, r.Unknown)
}

// Check returns ErrBroken if most of a finished batch was stuck. Each of those
// accounts looked like bad luck by itself, but together they are the bank's trouble.
func (r *Result) Check() error {
	const coincidence = 10
	if r.Stuck < coincidence || r.Stuck <= r.Credited+r.AlreadyCredited {
		return nil
	}
	text := fmt.Sprintf("%v: %d accounts were stuck, and the batch ended with %s", ErrBroken, r.Stuck, r.Summary())
	if i := slices.IndexFunc(r.Failures, func(f Failure) bool { return f.Stuck }); i >= 0 {
		text += ". One of them: " + r.Failures[i].Reason
	}
	return callError{ErrBroken, text}
}

func (r *Result) name(failure Failure) {
	if len(r.Failures) >= MaxNamedFailures {
		return
	}
	failure.Reason = clip(failure.Reason, maxReasonBytes)
	r.Failures = append(slices.Clip(r.Failures), failure)
}
