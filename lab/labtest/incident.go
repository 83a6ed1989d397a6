package labtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/internal/explain"
	"temporallab/lab/sim"
)

// Outcome is how a batch got through some incidents. Its methods end the step
// if the batch broke a rule. They take advice, which says what helps.
type Outcome struct {
	Result bank.Result
	Err    error
	Took   time.Duration // in simulated time

	step     *Step
	bank     *sim.Bank
	cluster  *cluster
	settings settings
	story    string
}

// Meet runs a batch workflow in memory to its end, while incidents happen to it.
// Its activities have their own timeouts and retry policies, in simulated time.
// input is called once the bank is ready, and must have a field named Period.
func Meet[Input any](
	s *Step, b *sim.Bank, batch func(workflow.Context, Input) (bank.Result, error), input func() Input, incidents ...sim.Incident,
) Outcome {
	return MeetWith(s, b, batch, input, nil, incidents...)
}

// Action is something that an operator does, so long after the batch's start, to the run that is open then.
type Action struct {
	After time.Duration
	Do    func(*testsuite.TestWorkflowEnvironment)
}

// MeetWith is Meet with an operator.
func MeetWith[Input any](
	s *Step, b *sim.Bank, batch func(workflow.Context, Input) (bank.Result, error), input func() Input, actions []Action, incidents ...sim.Incident,
) Outcome {
	// Simulated time moves from one goroutine to the next. A second thread would only be woken, to find no work.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, end := context.WithCancel(context.Background())
	defer end()
	c := &cluster{step: s, ctx: ctx}
	c.replaceWorker()
	c.play(b, incidents)

	first := input()
	o := Outcome{step: s, bank: b, cluster: c, settings: convert[settings](s, first), story: storyOf(incidents)}
	// A batch that has not ended by then is waiting for a deadline, or for nothing.
	tooLong := 3 * time.Hour
	for _, incident := range incidents {
		tooLong += incident.Lasts
	}
	giveUp := time.AfterFunc(tooLong, func() {
		audit, clue := b.Audit(o.settings.Period), ""
		if cutOff := c.firstCutOff(); cutOff != "" {
			clue = " The first timeout on a living worker: " + cutOff + "."
		}
		s.fail(fmt.Sprintf("%s\n\nAfter %v the batch is still running. Of %d accounts, %d are paid and %d are recorded as failed.%s\n\nA batch that "+
			"only retries never ends, so nobody is told. Find what keeps failing. The batch must get past that if it can, "+
			"and fail by its deadline or as soon as it cannot succeed.", o.story, tooLong, b.Accounts, audit.Credited, audit.Failed, clue))
		end()
	})
	defer giveUp.Stop()

	began := time.Now()
	chain := followChain(s, batch, first, func(run int) *testsuite.TestWorkflowEnvironment {
		const endless = 300
		if s.ticks.Add(1); run == endless {
			s.Failf("%s\n\nYour batch has continued as new %d times, for %d accounts, and has not ended.\n\nIt is in "+
				"a loop. Each run is billed, and nobody is told.", o.story, run, b.Accounts)
		}
		env := c.newEnv(sim.World{Bank: b})
		for _, action := range actions {
			if wait := action.After - time.Since(began); wait > 0 {
				env.RegisterDelayedCallback(func() { action.Do(env) }, wait)
			}
		}
		for _, incident := range incidents {
			if incident.SuggestsNewRun {
				env.SetContinueAsNewSuggested(incident.Lasts == 0)
				env.RegisterDelayedCallback(func() { env.SetContinueAsNewSuggested(true) }, incident.Lasts)
			}
		}
		return env
	})
	o.Result, o.Err, o.Took = chain.Result, chain.Err, time.Since(began)

	settled := b.Settled()
	if s.Advance(time.Minute); b.Settled() > settled {
		o.failf("People believe that a closed batch has stopped, and no history shows that money. Before a run ends, wait for all "+
			"that it has started. For a cancelled activity, that takes WaitForCancellation.",
			"The batch had closed, and then %d more accounts were paid or recorded.", b.Settled()-settled)
	}
	return o
}

func storyOf(incidents []sim.Incident) string {
	var stories []string
	for _, incident := range incidents {
		stories = append(stories, incident.Tell())
	}
	return strings.Join(stories, " ")
}

// With copies into a struct those of the fields that it has, by their JSON names.
// It is for fields that the learner adds in an advanced step, such as bank.Limits:
// a step that named them would not compile before that.
func With[Struct, Fields any](s *Step, into Struct, fields Fields) Struct {
	text, err := json.Marshal(fields)
	s.Must(errors.Join(err, json.Unmarshal(text, &into)))
	return into
}

func convert[To, From any](s *Step, from From) (to To) { return With(s, to, from) }

func (o Outcome) failf(advice, format string, args ...any) {
	o.step.Failf("%s\n\n%s\n\n%s", o.story, fmt.Sprintf(format, args...), advice)
}

func (o Outcome) errorText() string {
	if errors.As(o.Err, new(*temporal.PanicError)) && !errors.As(o.Err, new(*temporal.ActivityError)) {
		o.step.Must(o.Err) // the workflow's own panic has nothing to do with the incident
	}
	// Temporal prints an error and then each of its causes, which repeats the causes' words.
	var parts []string
	for part := range strings.SplitSeq(explain.Plainly(o.Err.Error()), ": ") {
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}

// MustFinish requires that the batch completed, with a result that agrees with the ledger.
func (o Outcome) MustFinish(advice string) Outcome {
	if o.Err != nil {
		o.failf(advice, "Your batch failed after %v, with %d of %d accounts finished: %s",
			o.Took.Round(time.Second), o.bank.Settled(), o.bank.Accounts, o.errorText())
	}
	if faults := o.bank.Judge(o.settings.Period, o.Result); len(faults) > 0 {
		o.failf(faults[0].Why+" "+advice, "%s", faults[0].What)
	}
	if limit := max(o.settings.Concurrency, o.settings.Children); limit > 0 && o.bank.Peak() > limit {
		o.failf("That limit protects the bank, most of all when it has trouble.",
			"The bank was working on %d accounts at once, and the input allows %d.", o.bank.Peak(), limit)
	}
	return o
}

// MustNotPauseOver limits the time for which no account was finished.
func (o Outcome) MustNotPauseOver(limit time.Duration, advice string) Outcome {
	if pause := o.bank.LongestPause(); pause > limit {
		o.failf(advice, "Your batch finished no account for %v. The limit is %v.", pause.Round(time.Second), limit)
	}
	return o
}

// MustNotTakeOver limits the whole batch's time.
func (o Outcome) MustNotTakeOver(limit time.Duration, advice string) Outcome {
	if o.Took > limit {
		o.failf(advice, "Your batch ended after %v. The limit is %v.", o.Took.Round(time.Second), limit)
	}
	return o
}

// MustTakeAtLeast keeps a batch from giving up early, or from working faster than it may.
func (o Outcome) MustTakeAtLeast(limit time.Duration, advice string) Outcome {
	if o.Took < limit {
		o.failf(advice, "Your batch ended after only %v.", o.Took.Round(time.Second))
	}
	return o
}

// MustNotTimeOut requires that no attempt timed out, unless its worker had died.
func (o Outcome) MustNotTimeOut(advice string) Outcome {
	if cutOff := o.cluster.firstCutOff(); cutOff != "" {
		o.failf(advice, "%s, although its worker was alive and the bank was answering.", cutOff)
	}
	return o
}

// MustNotBeRefusedOver limits the calls that the bank answered with bank.ErrUnavailable.
func (o Outcome) MustNotBeRefusedOver(limit int, advice string) Outcome {
	if refused := o.bank.Refused(); refused > limit {
		o.failf(advice, "Your batch made %d calls that the bank had to refuse. The limit is %d.", refused, limit)
	}
	return o
}

// MustFail requires that the batch failed, with an error that holds the phrase,
// and that it blamed no account that has nothing wrong with it.
func (o Outcome) MustFail(phrase, advice string) Outcome {
	audit := o.bank.Audit(o.settings.Period)
	switch {
	case o.Err == nil:
		o.failf(advice, "Your batch ended as Completed, with %s of %d accounts. Nobody checks a batch that succeeded.",
			o.Result.Summary(), o.bank.Accounts)
	case !strings.Contains(o.Err.Error(), phrase):
		o.failf(advice, "Your batch failed, as it should. But its error does not say %q: %s", phrase, o.errorText())
	case len(audit.CreditedTwice)+len(audit.PaidAndFailed) > 0:
		o.failf(advice, "Your batch failed, as it should. But it paid %s twice, or paid and also recorded as failed.",
			sim.Accounts(append(audit.CreditedTwice, audit.PaidAndFailed...)))
	case len(audit.WronglyFailed) > 0:
		o.failf(advice, "Your batch recorded %s as failed, although nothing was wrong.", sim.Accounts(audit.WronglyFailed))
	}
	return o
}

// Seeds calls try with a few seeded generators: a property test. The variable
// LAB_SEEDS asks for more, or fewer.
func Seeds(few int, try func(*rand.Rand)) {
	if asked, err := strconv.Atoi(os.Getenv("LAB_SEEDS")); err == nil && asked > 0 {
		few = asked
	}
	for seed := range uint64(few) {
		try(rand.New(rand.NewPCG(seed, 0)))
	}
}
