package parallel

import (
	"sync/atomic"
	"time"
)

// pulseLasts must be longer than a busy bank takes over one account.
const pulseLasts = 15 * time.Second

// pulse remembers when this worker last finished an account.
//
// A refused call cannot say whether the bank is busy or down. A busy bank should
// be asked again in a second, and one that is down in a minute. Only a busy bank
// goes on finishing other accounts.
type pulse struct {
	last atomic.Pointer[time.Time]
}

func (p *pulse) beat() {
	now := time.Now()
	p.last.Store(&now)
}

func (p *pulse) alive() bool {
	last := p.last.Load()
	return last != nil && time.Since(*last) < pulseLasts
}
