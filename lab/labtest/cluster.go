package labtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/sim"
)

// cluster plays the server and the workers for activities, in simulated time.
// testsuite cannot: it allows 10 attempts, does not retry after a timeout, and
// has no worker to stop or kill. Here every timeout is waited for in full.
type cluster struct {
	step *Step
	ctx  context.Context // ends with the batch

	mu       sync.Mutex
	worker   simulatedWorker   // the one that takes new attempts
	opens    time.Time         // no worker takes an attempt before this
	requests []context.Context // for each activity: ends when its workflow cancels it
	cutOff   string            // the first attempt that timed out on a living worker
}

type simulatedWorker struct {
	stopping chan struct{}
	alive    context.Context
	die      context.CancelFunc
}

// replaceWorker starts another worker, and returns the one before.
func (c *cluster) replaceWorker() simulatedWorker {
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.worker
	c.worker = simulatedWorker{stopping: make(chan struct{})}
	c.worker.alive, c.worker.die = context.WithCancel(c.ctx)
	return old
}

func (c *cluster) kill() { c.replaceWorker().die() }

func (c *cluster) deploy() {
	old := c.replaceWorker()
	close(old.stopping)
	// A real process takes a moment to exit, even with no WorkerStopTimeout.
	time.AfterFunc(max(lesson.WorkerOptions().WorkerStopTimeout, time.Second), old.die)
}

// play arranges the workers' part of the incidents, and the bank's.
func (c *cluster) play(b *sim.Bank, incidents []sim.Incident) {
	var queued time.Duration
	during := func(act func()) sim.Hook {
		return func(ctx context.Context, _ sim.Call) error {
			<-time.After(2500 * time.Millisecond) // long enough for a heartbeat to reach the server
			act()
			<-time.After(time.Millisecond) // and for a dead worker's contexts to end
			return ctx.Err()
		}
	}
	for _, incident := range incidents {
		switch {
		case incident.Queued:
			queued = incident.Lasts
		case incident.KillAtEveryCall:
			b.InterceptFirst(during(c.kill))
		case incident.DeployAtEveryCall:
			b.InterceptFirst(during(c.deploy))
		}
	}
	deploys, kills := b.Plan(incidents...)
	for i := range deploys {
		b.When(b.Accounts*(i+1)/(deploys+1), c.deploy)
	}
	for i := range kills {
		b.When(b.Accounts*(i+1)/(kills+1)+1, func() {
			c.mu.Lock()
			c.opens = time.Now().Add(queued)
			c.mu.Unlock()
			c.kill()
		})
	}
}

// activityRun is one activity, through all of its attempts.
type activityRun struct {
	name      string
	options   workflow.ActivityOptions
	execute   func(context.Context) (any, error)
	deadline  time.Time
	cancelled context.Context // ends when the workflow asks to cancel the activity

	mu      sync.Mutex
	details *commonpb.Payloads // that have reached the server
}

const year = 365 * 24 * time.Hour

// run retries an activity as the server does, and returns how it ended.
func (c *cluster) run(ctx context.Context, a *activityRun) (any, error) {
	policy := *cmp.Or(a.options.RetryPolicy, &temporal.RetryPolicy{})
	first := cmp.Or(policy.InitialInterval, time.Second)
	a.deadline = time.Now().Add(cmp.Or(a.options.ScheduleToCloseTimeout, year))
	for attempt := int32(1); ; attempt++ {
		result, err := c.attempt(ctx, a, attempt)
		if errors.Is(err, context.Canceled) && a.cancelled.Err() != nil {
			err = temporal.NewCanceledError()
		}
		if err == nil || c.ctx.Err() != nil || a.cancelled.Err() != nil { // the server retries no attempt after a cancellation
			return result, err
		}
		c.step.probe.watchError(err)
		failure := temporal.GetDefaultFailureConverter().ErrorToFailure(err)
		c.checkPayload("An activity's error", failure.Size())

		application := failure.GetApplicationFailureInfo()
		grown := float64(first) * math.Pow(cmp.Or(policy.BackoffCoefficient, 2), float64(attempt-1))
		backoff := cmp.Or(application.GetNextRetryDelay().AsDuration(),
			time.Duration(min(grown, float64(cmp.Or(policy.MaximumInterval, 100*first)))))
		if application.GetNonRetryable() || slices.Contains(policy.NonRetryableErrorTypes, application.GetType()) ||
			attempt == policy.MaximumAttempts || time.Now().Add(backoff).After(a.deadline) {
			return nil, err
		}
		select {
		case <-time.After(backoff):
		case <-a.cancelled.Done():
			return nil, temporal.NewCanceledError()
		case <-c.ctx.Done():
			return nil, err
		}
	}
}

// attempt returns the attempt's answer, or a timeout when the server would declare one.
func (c *cluster) attempt(ctx context.Context, a *activityRun, number int32) (any, error) {
	c.step.ticks.Add(1) // Meet limits the simulated time, so all that passes it is progress
	w := c.awaitWorker(a)
	if !time.Now().Before(a.deadline) {
		return nil, a.timeout(enumspb.TIMEOUT_TYPE_SCHEDULE_TO_CLOSE)
	}
	limit, limitType := cmp.Or(a.options.StartToCloseTimeout, year), enumspb.TIMEOUT_TYPE_START_TO_CLOSE
	if left := time.Until(a.deadline); left < limit {
		limit, limitType = left, enumspb.TIMEOUT_TYPE_SCHEDULE_TO_CLOSE
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(w.alive, cancel)()
	activityCtx, learnOfCancellation := context.WithCancel(ctx)
	defer learnOfCancellation()

	silenceLimit := cmp.Or(a.options.HeartbeatTimeout, year)
	silence := time.NewTimer(silenceLimit)
	var latest *commonpb.Payloads
	var sentAt time.Time
	record := func(details *commonpb.Payloads) {
		bytes := 0
		for _, payload := range details.GetPayloads() { // details.Size would take a tenth of a drill's time
			bytes += len(payload.GetData())
		}
		c.checkPayload("A heartbeat", bytes)
		silence.Reset(silenceLimit)
		a.mu.Lock()
		defer a.mu.Unlock()
		// The SDK sends some heartbeats and holds back the rest, so a crash loses the last few.
		if latest = details; time.Since(sentAt) >= time.Second {
			a.details, sentAt = details, time.Now()
			c.step.ticks.Add(1)
			if a.cancelled.Err() != nil { // the reply to a heartbeat says so
				learnOfCancellation()
			}
		}
	}
	activityCtx = withTap(activityCtx, tap{number, a.options.HeartbeatTimeout, a.lastDetails(), w.stopping, record, nil})

	var result any
	var err error
	answered := make(chan struct{})
	go func() {
		defer func() {
			if value := recover(); value != nil {
				err = temporal.NewApplicationError(fmt.Sprint(value), "PanicError") // as the SDK reports one
			}
			if ctx.Err() == nil && w.alive.Err() == nil {
				close(answered)
			}
		}()
		result, err = a.execute(activityCtx)
	}()
	select {
	case <-answered:
		a.mu.Lock()
		defer a.mu.Unlock()
		a.details = cmp.Or(latest, a.details)
		return result, err
	case <-time.After(limit):
		return nil, c.timeOut(a, w, limitType, limit)
	case <-silence.C:
		return nil, c.timeOut(a, w, enumspb.TIMEOUT_TYPE_HEARTBEAT, silenceLimit)
	case <-c.ctx.Done():
		return nil, c.ctx.Err()
	}
}

// awaitWorker keeps an attempt in its task queue until there is a worker, or until its deadline.
func (c *cluster) awaitWorker(a *activityRun) simulatedWorker {
	c.mu.Lock()
	wait := min(time.Until(c.opens), time.Until(a.deadline))
	c.mu.Unlock()
	if limit := a.options.ScheduleToStartTimeout; limit > 0 && wait > limit {
		c.step.fail(fmt.Sprintf("No worker was free, so %s had to wait in its task queue. Its ScheduleToStartTimeout of %v failed it.\n\n"+
			"Temporal never retries that timeout, and a queue grows in every deployment and on every busy day. Leave it out.", a.name, limit))
	}
	if wait > 0 {
		<-time.After(wait)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.worker
}

func (c *cluster) timeOut(a *activityRun, w simulatedWorker, which enumspb.TimeoutType, limit time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w.alive.Err() == nil && c.cutOff == "" {
		c.cutOff = fmt.Sprintf("%s reached its %sTimeout of %v", a.name, which, limit)
	}
	return a.timeout(which)
}

func (c *cluster) firstCutOff() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cutOff
}

func (a *activityRun) lastDetails() *commonpb.Payloads {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.details
}

func (a *activityRun) timeout(which enumspb.TimeoutType) error {
	var details []any
	for _, payload := range a.lastDetails().GetPayloads() {
		details = append(details, converter.NewRawValue(payload))
	}
	return temporal.NewTimeoutError(which, nil, details...)
}

func (c *cluster) checkPayload(what string, bytes int) {
	const limit = 2 << 20
	if bytes > limit {
		c.step.fail(fmt.Sprintf("%s takes %d bytes, and the server's limit is 2 MiB. The activity then fails, and is not retried.\n\nAn error from "+
			"outside can be of any size, and Temporal stores its causes too. bank.Classify and bank.Guard shorten it. "+
			"Check every kind of error, also a rejection whose message you build from err.Error().", what, bytes))
	}
}
