package trial

import (
	"cmp"
	"context"
	"slices"
	"time"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/stall"
)

// patience outlasts what a healthy run can wait for: after a kill, the sticky
// queue's 5 seconds and then a workflow task's 10.
const patience = 30 * time.Second

// watch shows progress, samples memory, and stops a run that has stalled.
func (r *run) watch(ctx context.Context) {
	stalled := stall.Watch(ctx, func() int64 { return int64(r.job.settled()) }, r.patience)
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-tick:
			r.sampleMemory()
			if r.Progress != nil {
				r.Progress(r.job.settled())
			}
		case <-stalled:
			message := explain.Stall(r.patience())
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.lastFailure != "" {
				message += " The last failure: " + explain.Plainly(r.lastFailure)
			}
			r.stop(problem(message))
			return
		case <-ctx.Done():
			return
		}
	}
}

// patience is how long a right answer may stand still in this run.
func (r *run) patience() time.Duration {
	// The slowest account takes five times the mean, and may be tried again.
	allowed := patience + 10*r.Bank.Latency + 2*r.SlowBy + r.extraPatience() + r.target.pace.longestWait()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kill := range r.kills {
		// An answer without a checkpoint does everything again, and gets there in the end.
		allowed += time.Duration(kill.Seconds * float64(time.Second))
	}
	return allowed
}

func (r *run) killOnTime(ctx context.Context, schedule []Kill) {
	select {
	case <-r.underWay:
	case <-ctx.Done():
	}
	settled := 0
	for _, kill := range schedule {
		from := r.began
		if kill.Settled > 0 {
			from = reach(ctx, r.job.settled, max(kill.Settled, settled+1))
		}
		if kill.Heartbeats > 0 {
			from = reach(ctx, r.heartbeatCount, r.heartbeatCount()+kill.Heartbeats)
		}
		if !pause(ctx, time.Until(from.Add(kill.After))) {
			return
		}
		settled = r.replaceBusiestWorker(ctx, kill.Graceful)
	}
}

// reach returns the time at which count reached the goal, or ctx ended.
func reach(ctx context.Context, count func() int, goal int) time.Time {
	for count() < goal && ctx.Err() == nil {
		pause(ctx, 2*time.Millisecond)
	}
	return time.Now()
}

func (r *run) heartbeatCount() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.heartbeats
}

// replaceBusiestWorker returns how many accounts were settled when it ended.
func (r *run) replaceBusiestWorker(ctx context.Context, graceful bool) (settled int) {
	r.replacing.Lock()
	defer r.replacing.Unlock()
	if ctx.Err() != nil { // another schedule may have failed to start a worker
		return 0
	}
	r.sampleMemory()
	victim := slices.MaxFunc(r.liveWorkers(), func(a, b *worker) int {
		return cmp.Compare(a.lastBusy.Load(), b.lastBusy.Load())
	})
	landings := &r.kills
	if graceful {
		landings = &r.deploys
		victim.stop(ctx)
	}
	r.endWorker(victim)
	kill := LandedKill{Seconds: time.Since(r.began).Seconds(), Settled: r.job.settled()}

	// Asked after the death, so a kill that came too late is never counted.
	// Between two of lesson 1's orders, no workflow is running and yet the job is.
	landed := !r.program.Lesson.IsBatch() && kill.Settled < r.Bank.Accounts
	for _, id := range r.openWorkflows() {
		landed = landed || r.target.isRunning(ctx, id)
		if !r.RealTimeouts {
			go harness.SkipTimeouts(ctx, r.target.client, r.target.Namespace, victim.Identity, func() []string { return []string{id} })
		}
	}
	if landed && ctx.Err() == nil {
		r.mu.Lock()
		*landings = append(*landings, kill)
		r.mu.Unlock()
	}
	if err := r.startWorker(ctx); err != nil {
		r.stop(err)
	}
	return kill.Settled
}

// pause waits, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
