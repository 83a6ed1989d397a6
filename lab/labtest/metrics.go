package labtest

import (
	"sync"

	"go.temporal.io/sdk/client"
)

// Counter returns the sum of one of the SDK's counters, such as
// "temporal_local_activity_total", over the workers in this process.
func (srv *Server) Counter(name string) int {
	srv.metrics.mu.Lock()
	defer srv.metrics.mu.Unlock()
	return srv.metrics.sums[name]
}

// counters is a client.MetricsHandler that keeps only the counters' sums.
type counters struct {
	mu   sync.Mutex
	sums map[string]int
}

type counter func(int64)

func (c counter) Inc(n int64) { c(n) }

func (c *counters) WithTags(map[string]string) client.MetricsHandler { return c }
func (c *counters) Gauge(name string) client.MetricsGauge {
	return client.MetricsNopHandler.Gauge(name)
}
func (c *counters) Timer(name string) client.MetricsTimer {
	return client.MetricsNopHandler.Timer(name)
}

func (c *counters) Counter(name string) client.MetricsCounter {
	return counter(func(n int64) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.sums[name] += int(n)
	})
}
