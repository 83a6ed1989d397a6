package labtest

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
)

// settings are the fields that a caller may give to any of the four batches, by their JSON names.
type settings struct {
	Period                                                          string
	Concurrency, Children                                           int
	ItemsPerExecutionLimit, AccountsPerRun, ChunkSize, ChunksPerRun int
	Rate                                                            float64
	CallTimeout, Deadline                                           time.Duration
}

// Drill holds the incidents that every batch must survive in the same way. Its banks are
// small and its runs are short, so that the trouble also affects a chain's later runs.
type Drill struct {
	step    *Step
	run     func(*sim.Bank, settings, []Action, []sim.Incident) Outcome
	actions []Action
}

// NewDrill returns the drill for a batch. Drill itself is not generic, because
// all of its methods would then be compiled again after each edit to a lesson.
func NewDrill[Input any](s *Step, batch func(workflow.Context, Input) (bank.Result, error)) Drill {
	return Drill{step: s, run: func(b *sim.Bank, given settings, actions []Action, incidents []sim.Incident) Outcome {
		return MeetWith(s, b, batch, func() Input {
			return With(s, convert[Input](s, given), struct{ Accounts []bank.Account }{b.All()})
		}, actions, incidents...)
	}}
}

const drillPeriod = "2027-01"

// meet runs a batch that by default takes 4 accounts in a run, and 2 at once. Lesson 2 takes one at a time.
func (d Drill) meet(b *sim.Bank, given settings, incidents ...sim.Incident) Outcome {
	given.Period, given.Concurrency = cmp.Or(given.Period, drillPeriod), cmp.Or(given.Concurrency, 2)
	given.ChunkSize, given.ChunksPerRun = cmp.Or(given.ChunkSize, 2), cmp.Or(given.ChunksPerRun, 2)
	given.AccountsPerRun = given.ChunkSize * given.ChunksPerRun
	given.ItemsPerExecutionLimit = given.AccountsPerRun
	return d.run(b, given, d.actions, incidents)
}

func (d Drill) newBank(accounts int, rejected ...int) *sim.Bank {
	b := d.step.NewBank(sim.Config{Accounts: accounts, Latency: time.Second})
	b.Reject(rejected...)
	return b
}

// CheckInput requires that a batch refuses bad settings before it calls the bank.
func (d Drill) CheckInput() {
	const limits = "In JSON a duration is a number of nanoseconds, so a person who means 30 seconds may write 30. Return the error of Limits.CheckLimits."
	const period = "The period is part of every idempotency key, so that batch would pay January a second time. " +
		"Give it to bank.CheckPeriod as it is, and return that error before any money moves."
	for _, bad := range []struct {
		settings
		story, advice string
	}{
		{settings{Period: "2027-1"}, `The input's Period is "2027-1".`, period},
		{settings{Period: " 2027-01\n"}, "The input's Period has white space around it.", period},
		{settings{Period: "2027-01-31"}, `The input's Period is "2027-01-31".`, period},
		{settings{CallTimeout: 30}, "The input's CallTimeout is 30ns.", limits},
		{settings{Deadline: -time.Hour}, "The input's Deadline is negative.", limits},
	} {
		b := d.newBank(2)
		b.Observe(func(sim.Call) { d.step.fail(bad.story + " The batch was not refused.\n\n" + bad.advice) })
		d.meet(b, bad.settings, sim.Own(bad.story)).MustFail("", bad.advice)
	}
}

// CheckTimeouts requires that no timeout ends work that is only slow, or that only waits.
func (d Drill) CheckTimeouts() {
	const slow = "A call may take as long as the input's CallTimeout, and an account makes several calls. " +
		"Every attempt needs that time, and a retry must send heartbeats as the first attempt does."
	d.meet(d.newBank(5, 4), settings{Concurrency: 4}, sim.SlowCalls, sim.Kill).MustNotTimeOut(slow).MustFinish(slow)
	d.meet(d.newBank(5, 4), settings{Concurrency: 5, CallTimeout: 4 * time.Minute}, sim.SlowCalls.For(200*time.Second),
		sim.Own("The input's CallTimeout is 4 minutes.")).MustNotTimeOut(slow).MustFinish(slow)

	d.meet(d.newBank(2), settings{CallTimeout: 4 * time.Second}, sim.SlowCalls.For(2800*time.Millisecond),
		sim.Own("The input's CallTimeout is 4 seconds.")).MustNotTimeOut(slow).MustFinish(slow)

	d.meet(d.newBank(6), settings{}, sim.Backlog).MustFinish("The default Deadline is 24 hours. No shorter timeout may count the time in a queue.")
	d.meet(d.newBank(6), settings{}, sim.SilentOutage).MustFinish("A timeout is no answer. It says nothing about an account.")

	b := d.newBank(12)
	b.When(10, func() { b.SetDown(true, "InterestDue", "LoadProfile") })
	const deadline = "Go on trying until the Deadline in the input, also in a later run. Then fail, with the Summary of all runs in the error."
	d.meet(b, settings{Concurrency: 1, Deadline: 10 * time.Minute},
		sim.Own("The bank goes down after 10 accounts, and stays down. The input's Deadline is 10 minutes."), sim.LongHistory.For(2*time.Minute)).
		MustFail("10 credited", deadline).MustTakeAtLeast(9*time.Minute, deadline).MustNotTakeOver(13*time.Minute, deadline)
}

// CheckLongOutage requires that a batch waits quietly for hours, and that no count of attempts ends it.
func (d Drill) CheckLongOutage() {
	const lasts = 3 * time.Hour
	d.meet(d.newBank(3), settings{Concurrency: 1}, sim.OutageOf(lasts)).
		MustFinish("Any number of attempts is used up one day. Only the Deadline may end the retries.").
		MustNotTakeOver(lasts+5*time.Minute, "The batch must go on soon after the bank is back. Limit the wait between attempts.").
		MustNotBeRefusedOver(int(lasts/(2*time.Second)), "A bank that is down must get few calls, also from a new worker, and also after hours.")
}

// CheckDeadWorker is for a batch whose activities send heartbeats.
func (d Drill) CheckDeadWorker() {
	const dead = "The server notices a dead worker by the HeartbeatTimeout, which can be short even if a call is slow."
	d.meet(d.newBank(6), settings{CallTimeout: 10 * time.Minute}, sim.Kill, sim.Own("The input's CallTimeout is 10 minutes.")).
		MustFinish(dead).MustNotTakeOver(90*time.Second, dead)
}

// CheckWorkerOptions requires that a deployment loses no work.
func (s *Step) CheckWorkerOptions() {
	if lesson.WorkerOptions().WorkflowPanicPolicy == worker.FailWorkflow {
		s.Failf("Your worker's WorkflowPanicPolicy is FailWorkflow.\n\nOne bad deployment would then fail every running workflow. " +
			"With the default they wait, and go on when you deploy the fix.")
	}
	if timeout := lesson.WorkerOptions().WorkerStopTimeout; timeout < 5*time.Second {
		s.Failf("Your worker's WorkerStopTimeout is %v.\n\nA worker that is told to stop waits no longer than that for its "+
			"activities. Every deployment would then interrupt the work in flight. Give it 20 seconds.", timeout)
	}
}

// CheckRepeatedOutages is for a batch whose deadline starts again with each piece of work.
func (d Drill) CheckRepeatedOutages() {
	b := d.newBank(9)
	for _, settled := range []int{1, 4, 7} {
		b.When(settled, func() { b.DownFor(6*time.Minute, "InterestDue", "LoadProfile") })
	}
	d.meet(b, settings{Concurrency: 1, Deadline: 10 * time.Minute},
		sim.Own("The bank is down three times, for 6 minutes each. The input's Deadline is 10 minutes.")).
		MustFinish("The Deadline is for one piece of work. It starts again when the batch has moved on.")
}

// CheckEveryCall lets each kind of call fail, hang and lose its worker, on a bank with some bad accounts.
func (d Drill) CheckEveryCall() {
	const (
		errors = "An error is no answer, whichever call it comes from. Every call needs a timeout, and must be tried again."
		order  = "A worker can end at any moment. Count an account only after its last call has worked."
	)
	for _, c := range []struct {
		incident sim.Incident
		advice   string
	}{
		{sim.EveryCallRefused, errors}, {sim.EveryCallHangs, errors}, {sim.OutageOf(3*time.Minute, "RecordFailure"), errors},
		{sim.KillAtEveryCall, order}, {sim.DeployAtEveryCall, order},
	} {
		b := d.newBank(5, 1)
		b.FreezeAfterPaying(sim.ReplyLost, 2)
		longestSilence := watchSilence(b)
		o := d.meet(b, settings{}, sim.Own("Account 1 is frozen. Account 2 is paid, the reply is lost, and then it is frozen."), c.incident).MustFinish(c.advice)
		if silence := longestSilence(); silence > 5*time.Minute {
			o.failf("Every activity needs a short StartToCloseTimeout or a HeartbeatTimeout, so that the server notices a dead worker.",
				"Your batch made no call to the bank for %v.", silence.Round(time.Second))
		}
	}

	d.checkEveryHang()
	d.step.CheckWorkerOptions()

	// A rerun must pay nobody again, even if it works out other amounts. The next month must pay everybody.
	b := d.newBank(2)
	d.meet(b, settings{})
	d.meet(b, settings{Period: "2027-02"}, sim.Own("The batch runs for the next month.")).MustFinish("Each period needs idempotency keys of its own.")
	b.CorrectRates()
	rerun := d.meet(b, settings{}, sim.Own("The bank corrects its rates, and somebody runs the same period again."))
	if twice := b.Audit(drillPeriod).CreditedTwice; len(twice) > 0 {
		rerun.failf("An idempotency key names the payment: the period and the account, and not the amount.", "The batch paid %s twice.", sim.Accounts(twice))
	}
}

// CheckOutagesOf takes each method down by itself. None of that is an account's fault.
func (d Drill) CheckOutagesOf(methods ...string) {
	for _, method := range methods {
		d.meet(d.newBank(4), settings{}, sim.OutageOf(90*time.Second, method)).
			MustFinish("An outage of one method is still an outage. A witness must make the same call that failed.")
	}
}

// CheckCancelling cancels a batch at several moments, on a good day and on bad ones.
func (d Drill) CheckCancelling(atOnce int) {
	const advice = "After a cancellation, start nothing new, wait for what is running, and return ctx.Err() in place of any other error."
	for _, after := range []time.Duration{300 * time.Millisecond, 2100 * time.Millisecond, 4300 * time.Millisecond, 25 * time.Second} {
		for _, incident := range []sim.Incident{
			sim.Own("Nothing else goes wrong."), sim.OutageOf(time.Minute), sim.OutageOf(time.Minute, "Credit"), sim.KillAtEveryCall,
		} {
			b := d.newBank(100, 1)
			var settled atomic.Int64
			d.actions = []Action{{after, func(env *testsuite.TestWorkflowEnvironment) {
				settled.Store(int64(b.Settled()))
				env.CancelWorkflow()
			}}}
			o := d.meet(b, settings{Concurrency: atOnce, Children: atOnce}, sim.Own(fmt.Sprintf("The batch is cancelled after %v.", after)), incident)
			switch audit := b.Audit(drillPeriod); {
			case o.Err == nil && b.Settled() == b.Accounts && o.Took < after: // it had ended before
			case !temporal.IsCanceledError(o.Err):
				o.failf(advice, "It did not end as Canceled.")
			case len(audit.WronglyFailed) > 0:
				o.failf("A cancellation is no account's fault.", "It recorded %s as failed.", sim.Accounts(audit.WronglyFailed))
			case b.Settled() > int(settled.Load())+2*atOnce:
				o.failf(advice, "It went on to finish %d more accounts.", b.Settled()-int(settled.Load()))
			}
			if !incident.KillAtEveryCall { // each kill costs a timeout
				const outage, toGoOn = time.Minute, 90 * time.Second // running work may wait for both, as in any outage
				o.MustNotTakeOver(after+outage+toGoOn, advice)
			}
		}
	}
}

// CheckAnySize is a property test: whatever the sizes, and wherever a run ends, every account counts once.
func (d Drill) CheckAnySize(mostAtOnce int) {
	const anyMoment = "A run may end at any moment. It must finish what it has started, and pass on all the rest."
	for _, accounts := range []int{3, 5, 7, 9} { // the run ends when all of the list is known, and a little of it is left
		atOnce := min(mostAtOnce, 30)
		d.meet(d.newBank(accounts), settings{Concurrency: atOnce, Children: atOnce, ChunksPerRun: 12}, sim.LongHistory.For(500*time.Millisecond)).
			MustFinish(anyMoment)
	}
	Seeds(12, func(random *rand.Rand) {
		atOnce := 1 + random.IntN(mostAtOnce)
		given := settings{Concurrency: atOnce, Children: atOnce, ChunkSize: 1 + random.IntN(4), ChunksPerRun: 1 + random.IntN(12)}
		b := d.step.NewBank(sim.Config{Accounts: 1 + random.IntN(14), Seed: random.Uint64(), Latency: time.Second, Spread: true, FailRate: 0.3})
		story := fmt.Sprintf("The batch has %d accounts, up to %d at once, and %d in a run.", b.Accounts, atOnce, given.ChunkSize*given.ChunksPerRun)
		d.meet(b, given, sim.Own(story), sim.LongHistory.For(time.Duration(random.IntN(4))*700*time.Millisecond)).MustFinish(anyMoment)
	})
}

// CheckLastingTrouble requires that a batch gets past bad accounts, and fails soon on a bad bank.
func (d Drill) CheckLastingTrouble() {
	const stuck = "If the same call works for another account, the trouble is this account's. Record it as failed, and go on. " +
		"That needs a witness: an account to compare with, in every run."
	for _, incident := range []sim.Incident{sim.StuckAccount, sim.StuckAtBothEnds, sim.StuckCredits, sim.OnePanics} {
		d.meet(d.newBank(9), settings{Concurrency: 3}, incident).MustFinish(stuck).MustNotTakeOver(15*time.Minute, stuck)
	}

	const bug = "If no other account works either, no retry will help. Fail the batch, with the panic in its error."
	d.meet(d.newBank(9), settings{Concurrency: 3}, sim.Bug).MustFail("cannot parse", bug).MustNotTakeOver(10*time.Minute, bug)
	const together = "Result.Check looks at all the accounts together. Call it once, on the totals of the whole batch."
	d.meet(d.newBank(16), settings{}, sim.NewCreditsPanic).MustFail("cannot parse", "Each of those accounts looks stuck by itself. "+together)
	d.meet(d.newBank(13), settings{}, sim.NewCreditsPanic, sim.DeployAtEveryCall).MustFail("cannot parse", together)
	d.meet(d.newBank(12), settings{Concurrency: 12, Children: 12, ChunkSize: 12}, sim.StrangeErrors).MustFinish("Give an error of an unknown kind 30 seconds to go away.")

	const slow = "Every call may take the CallTimeout, also a witness's. An attempt needs time for many such calls: see Limits.ForAttempt."
	d.meet(d.newBank(4), settings{CallTimeout: 2 * time.Minute}, sim.StuckAccount, sim.SlowCalls.For(70*time.Second),
		sim.Own("The input's CallTimeout is 2 minutes.")).MustFinish(slow)
	b := d.newBank(4)
	b.HangAlways(2)
	d.meet(b, settings{CallTimeout: 11 * time.Minute}, sim.Own("No call for account 2 ever answers. The input's CallTimeout is 11 minutes.")).MustFinish(slow)

	b = d.newBank(26)
	b.StickCredit(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	d.meet(b, settings{}, sim.Own("Credit is always unavailable for accounts 2 to 12, and works for the other 15."), sim.Deploys).MustFinish(together)
	b = d.newBank(20)
	b.Stick(11, 12, 13, 14, 15, 16, 17, 18, 19)
	b.When(11, func() { b.DownFor(time.Minute) })
	d.meet(b, settings{Concurrency: 9}, sim.Own("The last 9 of 20 accounts are always unavailable. When only they are left, the bank is down for a minute.")).
		MustFinish("Stuck accounts are useless as witnesses for each other. Choose witnesses from the whole batch.")

	b, back := d.newBank(10, 0), time.Now().Add(10*time.Minute)
	b.Intercept(func(_ context.Context, call sim.Call) error {
		if opens := call.Method == "InterestDue" || call.Method == "LoadProfile"; opens && call.Account > 0 && time.Now().Before(back) {
			return bank.ErrUnavailable
		}
		return nil
	})
	d.meet(b, settings{Concurrency: 4}, sim.Own("For 10 minutes the bank can work on no account. It still rejects account 0, which is frozen.")).
		MustFinish("One witness's rejection does not show that the bank works.")

	b = d.newBank(2, 0)
	var refusals atomic.Int32
	b.Intercept(func(_ context.Context, call sim.Call) error {
		if b.Entry(drillPeriod, 0).Recorded {
			b.Accept(0)
		}
		if call.Method == "Credit" && call.Account == 1 && refusals.Add(1) <= 6 {
			return bank.ErrUnavailable
		}
		return nil
	})
	d.meet(b, settings{Concurrency: 1}, sim.Own("Account 0 is frozen until it has been recorded as failed. Then six credits for account 1 fail.")).
		MustFinish("A spare is paid early, so it must be an account that the batch has not finished.")

	d.meet(d.newBank(4, 1), settings{}, sim.BookkeepingPanics).MustFinish("Any call to the bank can panic, and may work the next time.")
	d.meet(d.newBank(6), settings{}, sim.LongErrors, sim.EveryErrorIsLong).MustFinish("Nothing that the bank says may overflow a payload. Shorten its errors.")
	d.meet(d.newBank(6), settings{}, sim.LongPanic).MustFinish("The text of a panic can be of any size too.")
}
