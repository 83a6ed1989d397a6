package banktest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// verdict keeps what a check reports, in place of failing the test.
type verdict struct {
	*testing.T
	failure, skip string
}

func (v *verdict) Fatalf(format string, args ...any) {
	v.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func (v *verdict) Skipf(format string, args ...any) {
	v.skip = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// judge checks in a bubble, where the wait for a call that hangs takes no time.
func judge(t *testing.T, p promise, f Fixture) (v verdict) {
	synctest.Test(t, func(t *testing.T) {
		v.T = t
		done := make(chan struct{})
		go func() {
			defer close(done)
			p.verify(&v, f)
		}()
		<-done
	})
	return v
}

var bugs = []struct{ promise, bug, says string }{
	{"RepeatedKey", "ignores keys", "received 2468 cents, and should have 1234"},
	{"RepeatedKey", "refuses a repeat", "duplicate key"},
	{"RepeatedKey", "the amount is part of the key", "with another amount"},
	{"RepeatedKey", "the account is the key", "under a second key"},
	{"ConcurrentRepeats", "looks for the key and then pays", "at the same time"},
	{"ConcurrentRepeats", "the loser of a race gets a raw error", "duplicate key"},
	{"EmptyKey", "stores the empty key", "received 1234 cents, and should have 2468"},
	{"KeyWithPayment", "stores the key first", "returned (1234, true, <nil>)"},
	{"InterruptedCredit", "stores the key first", "received 0 cents"},
	{"InterruptedCredit", "pays before it stores the key", "received 2468 cents"},
	{"Paid", "an unknown key is an error", "no rows"},
	{"Paid", "a repeat overwrites the amount", "returned (1235, true, <nil>)"},
	{"PaidAfterFreeze", "a freeze hides the payment", "returned (0, false, <nil>)"},
	{"PaidAfterFreeze", "closing deletes the payment", "returned (0, false, <nil>)"},
	{"Rejected", "pays a frozen account", "first Credit for the frozen account"},
	{"Rejected", "stores the key first", "second Credit for the frozen account"},
	{"Rejected", "a freeze is an outage", "bank unavailable"},
	{"Rejected", "cannot parse an unknown ID", "InterestDue for the unknown account"},
	{"Unavailable", "an outage is a rejection", "account rejected"},
	{"Unavailable", "Credit does not classify an outage", "Credit returned: status 503"},
	{"Unavailable", "RecordFailure does not classify an outage", "RecordFailure returned: status 503"},
	{"Unavailable", "an outage means not paid", "was not paid, but it was"},
	{"Unavailable", "an outage is an empty page", "empty page"},
	{"Unavailable", "stores the key first", "received 0 cents"},
	{"RepeatInOutage", "answers repeats from a cache", "returned <nil>"},
	{"DoneContext", "a timeout is a rejection", "account rejected"},
	{"StalledCall", "ListAccounts ignores its context", "ListAccounts has not returned"},
	{"StalledCall", "InterestDue ignores its context", "InterestDue has not returned"},
	{"StalledCall", "Credit ignores its context", "Credit has not returned"},
	{"StalledCall", "Paid ignores its context", "Paid has not returned"},
	{"StalledCall", "RecordFailure ignores its context", "RecordFailure has not returned"},
	{"FixedInterest", "uses today's balance", "after a credit it is due"},
	{"Pages", "repeats the cursor", "a second time"},
	{"Pages", "skips after the cursor", "was skipped"},
	{"Pages", "compares the cursor as text", "a second time"},
	{"Pages", "ignores the limit", "returned 2 accounts"},
	{"Pages", "shuffles short pages", "the order changed"},
	{"PagesWhileChanging", "ordered by balance", "was skipped"},
	{"PagesWhileChanging", "pages by offset", "was skipped"},
	{"PagesWhileChanging", "loses a closed cursor", "was skipped"},
	{"PagesWhileChanging", "lists closed accounts", "not an open account"},
	{"RecordFailure", "records every call", "has 2 records"},
	{"RecordFailure", "records an account only once", "has 0 records for 2027-02"},
	{"RecordFailure", "will not record a frozen account", "account rejected"},
}

func TestEachBugIsCaughtByThePromiseThatItBreaks(t *testing.T) {
	tried := map[string]bool{}
	for _, b := range bugs {
		tried[b.promise] = true
		t.Run(b.promise+"/"+b.bug, func(t *testing.T) {
			p := promises[slices.IndexFunc(promises, func(p promise) bool { return p.name == b.promise })]
			failure := judge(t, p, newFake(b.bug)).failure
			require.Contains(t, failure, "broken promise: "+p.text)
			require.Contains(t, failure, b.says)
		})
	}
	require.Len(t, tried, len(promises), "each promise needs a bug")
}

func TestRightBanksOfSeveralDesignsPass(t *testing.T) {
	for _, design := range []string{"plain", "sends short pages", "the loser of a race must come back"} {
		for _, p := range promises {
			v := judge(t, p, newFake(design))
			assert.Empty(t, v.failure+v.skip, design)
		}
	}
}

func TestOnlyTheChecksThatNeedAMissingFunctionAreSkipped(t *testing.T) {
	var skipped []string
	for _, p := range promises {
		f := newFake("")
		f.Outage, f.Stall = nil, nil
		v := judge(t, p, f)
		require.Empty(t, v.failure)
		if v.skip != "" {
			require.Contains(t, v.skip, p.text)
			skipped = append(skipped, p.name)
		}
	}
	require.Equal(t, []string{"InterruptedCredit", "Unavailable", "RepeatInOutage", "StalledCall"}, skipped)
}

func TestAnIncompleteFixtureIsRefused(t *testing.T) {
	require.Contains(t, judge(t, promises[0], Fixture{}).failure, "a Fixture needs")

	f := newFake("")
	f.Accounts = f.Accounts[:3]
	require.Contains(t, judge(t, promises[0], f).failure, "has 3 Accounts")
}

// The test that must fail runs in a second process.
func TestABrokenPromiseFailsTheCallersTest(t *testing.T) {
	if bug := os.Getenv("BANKTEST_BUG"); bug != "" {
		TestBank(t, func(*testing.T, int) Fixture { return newFake(bug) })
		return
	}
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$/Key")
	cmd.Env = append(os.Environ(), "BANKTEST_BUG=stores the empty key")
	output, err := cmd.CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(output), "--- FAIL: "+t.Name()+"/EmptyKey")
	require.Contains(t, string(output), "broken promise: an empty key is always paid")
}
