package trial

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"temporallab/lab/host"
	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/proc"
	"temporallab/lab/sim"
)

// worker is one worker process.
type worker struct {
	process  *proc.Process
	pid      int
	stdin    io.Closer
	identity string
	lastBusy atomic.Int64  // in Unix nanoseconds
	expected atomic.Bool   // the run itself is ending it
	drained  chan struct{} // closed when it has ended and all its output is read
}

// startWorker starts a worker and waits until it polls.
func (r *run) startWorker(ctx context.Context) error {
	w := &worker{identity: r.id + "-" + rand.Text()[:8], drained: make(chan struct{})}
	listener, err := sim.Serve(r.job.world(func() { w.lastBusy.Store(time.Now().UnixNano()) }), 0)
	if err != nil {
		return err
	}
	cmd := exec.Command(r.program.path(), "-notices", "-task-queue", r.id, "-identity", w.identity, "-bank", listener.Addr().String())
	r.target.configureWorker(cmd)
	output, input := io.Pipe()
	cmd.Stdout, cmd.Stderr = input, input
	if w.stdin, err = cmd.StdinPipe(); err == nil {
		w.process, err = proc.Start(cmd)
	}
	if err != nil {
		_ = listener.Close()
		return fmt.Errorf("start a worker: %w", err)
	}
	w.pid = cmd.Process.Pid
	r.mu.Lock()
	r.workers = append(r.workers, w)
	r.mu.Unlock()

	polling := make(chan struct{})
	go func() {
		<-w.process.Done()
		_, _ = listener.Close(), input.Close()
	}()
	go func() {
		defer close(w.drained)
		lastWords := r.listen(output, sync.OnceFunc(func() { close(polling) }))
		if !w.expected.Load() {
			r.stop(explainExit(w.process.Wait(), lastWords))
		}
	}()
	select {
	case <-polling:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(patience):
		return problem(fmt.Sprintf("The worker had not begun to poll after %v. Does Register or WorkerOptions block?", patience))
	}
}

// listen acts on a worker's notices. Of its other output, it returns the start
// of a crash's dump, or else the last line.
func (r *run) listen(output io.Reader, polling func()) (lastWords string) {
	const enough = 16 << 10
	crashed := false
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		notice, isNotice := host.ParseNotice(line)
		switch {
		case notice.Kind == host.Polling:
			polling()
		case isNotice:
			r.note(notice)
		case crashed && len(lastWords) < enough:
			lastWords += line
		case !crashed && line != "":
			lastWords, crashed = line, explain.StartsCrash(line)
		}
		if err != nil {
			return lastWords
		}
	}
}

func (r *run) note(notice host.Notice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if notice.Kind == host.Heartbeat {
		r.heartbeats++
		return
	}
	r.lastFailure = notice.Message
	if found := explainNotice(notice); found != "" {
		r.stop(found)
	}
}

func (r *run) liveWorkers() []*worker {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.workers)
}

// stop asks the worker to stop, as a deployment does, and gives it the time that Kubernetes would.
func (w *worker) stop(ctx context.Context) {
	w.expected.Store(true)
	_ = w.stdin.Close()
	select {
	case <-w.drained:
	case <-time.After(30 * time.Second):
	case <-ctx.Done():
	}
}

// endWorker kills a worker as kill -9 does.
func (r *run) endWorker(w *worker) {
	w.expected.Store(true)
	w.process.Kill()
	<-w.drained
	r.mu.Lock()
	defer r.mu.Unlock()
	r.workers = slices.DeleteFunc(r.workers, func(other *worker) bool { return other == w })
}

func (r *run) sampleMemory() {
	for _, w := range r.liveWorkers() {
		// An error means that the worker has just ended.
		if memory, err := (&process.Process{Pid: int32(w.pid)}).MemoryInfo(); err == nil {
			r.mu.Lock()
			r.peakMemory = max(r.peakMemory, memory.RSS)
			r.mu.Unlock()
		}
	}
}
