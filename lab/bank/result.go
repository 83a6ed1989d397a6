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
	AccountID string
	Reason    string
	Unknown   bool `json:",omitempty"` // it may have been paid: the bank could not say
}

// Result accounts for every item of a batch. Its methods are not safe for
// concurrent use, and never change a copy that was taken earlier.
type Result struct {
	Credited        int
	AlreadyCredited int       `json:",omitempty"` // by an earlier batch; only lesson 2 can tell
	Failed          int       // not paid
	Unknown         int       `json:",omitempty"` // the bank could not say whether it paid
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
	r.name(failure)
}

// Merge adds another result to this one.
func (r *Result) Merge(other Result) {
	r.Credited += other.Credited
	r.AlreadyCredited += other.AlreadyCredited
	r.Failed += other.Failed
	r.Unknown += other.Unknown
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
func (r *Result) Summary() string {
	return fmt.Sprintf("%d credited, %d failed and %d unknown", r.Credited+r.AlreadyCredited, r.Failed, r.Unknown)
}

func (r *Result) name(failure Failure) {
	if len(r.Failures) >= MaxNamedFailures {
		return
	}
	failure.Reason = clip(failure.Reason, maxReasonBytes)
	r.Failures = append(slices.Clip(r.Failures), failure)
}
