package sim

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"temporallab/lab/shop"
)

// Cards that make trouble. Any other token is charged at once.
const (
	DeclinedCard  = "card-declined"
	LostReplyCard = "card-lost-reply" // its first charge takes the money, then reports shop.ErrUnavailable
	OfflineCard   = "card-offline"    // every charge reports shop.ErrUnavailable
)

var errNoReply = fmt.Errorf("no reply: %w", shop.ErrUnavailable)

// Payments is a simulated payment provider. The zero value is ready to use.
type Payments struct {
	mu        sync.Mutex
	taken     []shop.Charge
	calls     int
	replyLost bool
}

var _ shop.Payments = (*Payments)(nil)

// Charge implements shop.Payments.
func (p *Payments) Charge(_ context.Context, charge shop.Charge) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls++
	switch charge.CardToken {
	case DeclinedCard:
		return "", fmt.Errorf("code 51: %w", shop.ErrDeclined)
	case OfflineCard:
		return "", errNoReply
	}
	i := slices.IndexFunc(p.taken, func(earlier shop.Charge) bool {
		return charge.IdempotencyKey != "" && earlier.IdempotencyKey == charge.IdempotencyKey
	})
	if i < 0 {
		i = len(p.taken)
		p.taken = append(p.taken, charge)
	}
	if taken := p.taken[i].Amount; taken != charge.Amount {
		return "", fmt.Errorf("charge-%d took %d cents: %w", i+1, taken, shop.ErrAmountChanged)
	}
	if charge.CardToken == LostReplyCard && !p.replyLost {
		p.replyLost = true
		return "", errNoReply
	}
	return fmt.Sprintf("charge-%d", i+1), nil
}

// Taken returns the charges that took money. The first has the ID "charge-1".
func (p *Payments) Taken() []shop.Charge {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.taken)
}

// Calls is how many times Charge was called.
func (p *Payments) Calls() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls
}
