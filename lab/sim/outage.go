package sim

import (
	"slices"
	"time"
)

type outage struct {
	endless bool
	until   time.Time
	methods []string // none means all
}

func (o outage) stops(method string) bool {
	down := o.endless || (!o.until.IsZero() && time.Now().Before(o.until))
	return down && (len(o.methods) == 0 || slices.Contains(o.methods, method))
}

// SetDown starts or ends an outage, in which calls get bank.ErrUnavailable.
// Given the names of methods, it affects only those.
func (b *Bank) SetDown(down bool, methods ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.outage = outage{endless: down, methods: methods}
}

// DownFor starts an outage that ends by itself.
func (b *Bank) DownFor(d time.Duration, methods ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.outage = outage{until: time.Now().Add(d), methods: methods}
}
