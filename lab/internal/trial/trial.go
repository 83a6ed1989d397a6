// Package trial makes one measured run of a lesson's answer, in real worker
// processes on a real server, and checks it against the simulation's ledger.
//
//	program, err := trial.Build(ctx, lesson, answer)
//	target, err := trial.StartPrivate(ctx, serverProgram, harness.ServerOptions{})
//	report, err := trial.Run(ctx, target, program, trial.Options{Bank: sim.Config{Accounts: 1000}})
package trial

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/client"

	"temporallab/lab/host"
	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
	"temporallab/lab/sim"
)

// job is the work of a run: a batch, or lesson 1's orders.
type job interface {
	// world is what one worker calls. It calls busy whenever that worker starts on an item.
	world(busy func()) sim.World
	// drive runs the workflows to their end.
	drive(ctx context.Context) error
	// settled is how many items are done. It is polled.
	settled() int
	// measure fills in what the ledger and the histories say.
	measure(ctx context.Context, report *Report) error
}

// run is the state that a job, its workers and its watchers share.
type run struct {
	Options
	target  *Target
	program *Program
	job     job
	id      string // sets its task queue and workflows apart from every other run's
	began   time.Time
	stop    context.CancelCauseFunc

	schedules [][]Kill   // each runs by itself
	replacing sync.Mutex // one worker at a time

	announce sync.Once
	underWay chan struct{} // closed once its first workflow exists

	mu          sync.Mutex
	open        map[string]bool // IDs of workflows that may be running
	workers     []*worker       // the live ones
	kills       []LandedKill
	deploys     []LandedKill
	heartbeats  int
	peakMemory  uint64
	lastFailure string
}

// Run makes one run. What goes wrong in the answer is told in the report: an
// error means that the run could not be made, or that ctx ended. Either way it
// leaves no process and no running workflow.
func Run(ctx context.Context, target *Target, program *Program, options Options) (Report, error) {
	lesson := program.Lesson
	if err := options.Check(lesson); err != nil {
		return Report{}, err
	}
	r := &run{Options: options, target: target, program: program, open: map[string]bool{}, underWay: make(chan struct{})}
	r.schedules = [][]Kill{options.Kills}
	r.id = "lab-" + strings.ToLower(rand.Text()[:8])
	if !lesson.IsBatch() {
		r.job = newCheckout(r)
	} else {
		r.job = newBatch(r)
	}

	report := NewReport(lesson, options)
	report.Server = target.Description
	elapsed, outcome := r.execute(ctx)
	if err := r.cleanUp(ctx, outcome); err != nil {
		return Report{}, err
	}
	if found, ok := errors.AsType[problem](outcome); ok {
		report.Problem = string(found)
	}

	report.Seconds = elapsed.Seconds()
	report.Kills, report.Deploys = append(report.Kills, r.kills...), r.deploys
	report.Heartbeats, report.PeakWorkerBytes = r.heartbeats, r.peakMemory
	if err := r.job.measure(ctx, &report); err != nil {
		return Report{}, cmp.Or(target.Check(), err)
	}
	report.OK = report.Problem == "" && len(report.Faults) == 0
	return report, nil
}

// cleanUp ends the run's workflows, and returns the error that leaves the run
// without a report. The first cause comes first, before what it led to.
func (r *run) cleanUp(ctx context.Context, outcome error) error {
	if outcome != nil && ctx.Err() == nil {
		// With the server gone, a stall or an error says nothing about the answer.
		outcome = cmp.Or(r.target.Check(), outcome)
	}
	if errors.Is(outcome, harness.ErrServerGone) {
		return outcome // its workflows went with it
	}
	left := r.endWorkflows(ctx)
	switch {
	case ctx.Err() != nil:
		return cmp.Or(left, context.Cause(ctx))
	case left == nil && errors.As(outcome, new(problem)):
		return nil
	}
	return errors.Join(outcome, left)
}

// execute returns once every worker and watcher has ended.
func (r *run) execute(ctx context.Context) (time.Duration, error) {
	ctx, r.stop = context.WithCancelCause(ctx)
	var watchers sync.WaitGroup
	defer func() {
		r.stop(nil)
		watchers.Wait()
		r.sampleMemory()
		for _, w := range r.liveWorkers() {
			r.endWorker(w)
		}
	}()
	watchers.Go(func() {
		select {
		case <-r.target.Stopped():
			r.stop(harness.ErrServerGone)
		case <-ctx.Done():
		}
	})
	for range max(r.Workers, 1) {
		if err := r.startWorker(ctx); err != nil {
			return 0, err
		}
	}

	r.began = time.Now()
	watchers.Go(func() { r.watch(ctx) })
	for _, schedule := range r.schedules {
		watchers.Go(func() { r.killOnTime(ctx, schedule) })
	}
	err := r.job.drive(ctx)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return time.Since(r.began), err
}

// execution is a workflow that was started. The zero value is one that was not.
type execution struct{ workflowID, firstRunID string }

// await starts a workflow and waits for its result. If the workflow fails, so does await.
func await[Input, Result any](ctx context.Context, r *run, id, workflow string, input Input) (execution, Result, error) {
	options := client.StartWorkflowOptions{ID: id, TaskQueue: r.id, WorkflowExecutionTimeout: r.target.lifetime()}
	r.target.pace.spend(1)
	r.mu.Lock()
	r.open[id] = true // already, because a start whose reply is lost may have worked
	r.mu.Unlock()

	var result Result
	started, err := r.target.client.ExecuteWorkflow(ctx, options, workflow, input)
	switch {
	case host.IsDenied(err):
		r.forget(id)
		return execution{}, result, r.target.denied("StartWorkflowExecution: " + err.Error())
	case err != nil && explain.Meaning(err.Error()) != "":
		return execution{}, result, problem(explain.Meaning(err.Error()))
	case err != nil:
		return execution{}, result, fmt.Errorf("start %s: %w", workflow, err)
	}
	e := execution{id, started.GetRunID()}
	r.announce.Do(func() {
		close(r.underWay)
		if r.Started != nil {
			r.Started(id)
		}
	})
	if err = started.Get(ctx, &result); err == nil || workflowEnded(err) {
		r.forget(id)
	}
	return e, result, err
}

func (r *run) forget(workflowID string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, workflowID)
}

func (r *run) openWorkflows() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Keys(r.open))
}

// endWorkflows works even if ctx has ended, as it has after Ctrl-C.
func (r *run) endWorkflows(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
	defer cancel()
	for _, id := range r.openWorkflows() {
		err = errors.Join(err, r.target.terminate(ctx, id))
	}
	return err
}
