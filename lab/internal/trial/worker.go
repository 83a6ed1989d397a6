package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"temporallab/lab/host"
	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
	"temporallab/lab/sim"
)

// worker is one worker process.
type worker struct {
	*harness.Worker
	lastBusy atomic.Int64 // in Unix nanoseconds
}

// startWorker starts a worker and waits until it runs.
func (r *run) startWorker(ctx context.Context) error {
	w := &worker{}
	bank, err := sim.Serve(r.job.world(func() { w.lastBusy.Store(time.Now().UnixNano()) }), 0)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = bank.Close() })
	command := r.target.workerCommand(r.program.path())
	command.Config.TaskQueue, command.Config.Bank = r.id, bank.Addr().String()
	command.OnReport = func(notice host.Notice) error { r.note(ctx, notice); return nil }
	command.OnExit = func(exit *harness.ExitError) { r.stop(problem(explain.Exit(exit.Status, exit.Output))) }

	starting, cancel := context.WithTimeoutCause(ctx, patience,
		problem(fmt.Sprintf("The worker had not started after %v. Does Register or WorkerOptions block?", patience)))
	defer cancel()
	if w.Worker, err = command.Start(starting); err != nil {
		if exit, ok := errors.AsType[*harness.ExitError](err); ok {
			command.OnExit(exit)
			return context.Cause(ctx) // a notice may have given a better reason
		}
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.workers = append(r.workers, w)
	return nil
}

func (r *run) note(ctx context.Context, notice host.Notice) {
	r.target.pace.spend(notice.Actions)
	switch notice.Kind {
	case host.Commands:
	case host.WantsTask:
		r.target.pace.wait(ctx, 0)
	case host.Denied:
		r.stop(r.target.denied(notice.Message))
	case host.Heartbeat:
		r.mu.Lock()
		defer r.mu.Unlock()
		r.heartbeats++
	default:
		r.mu.Lock()
		defer r.mu.Unlock()
		r.lastFailure = notice.Message
		if found := explainNotice(notice); found != "" {
			r.stop(found)
		}
	}
}

func (r *run) liveWorkers() []*worker {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.workers)
}

// stop asks the worker to stop, as a deployment does, and gives it the time that Kubernetes would.
func (w *worker) stop(ctx context.Context) {
	w.BeginStop()
	select {
	case <-w.Done():
	case <-time.After(30 * time.Second):
	case <-ctx.Done():
	}
}

// endWorker kills a worker as kill -9 does.
func (r *run) endWorker(w *worker) {
	w.Kill()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.workers = slices.DeleteFunc(r.workers, func(other *worker) bool { return other == w })
}

func (r *run) sampleMemory() {
	for _, w := range r.liveWorkers() {
		// An error means that the worker has just ended.
		if memory, err := (&process.Process{Pid: int32(w.PID)}).MemoryInfo(); err == nil {
			r.mu.Lock()
			r.peakMemory = max(r.peakMemory, memory.RSS)
			r.mu.Unlock()
		}
	}
}
