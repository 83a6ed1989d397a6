package trial

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"temporallab/lab/shop"
	"temporallab/lab/sim"
)

// checkout is lesson 1's job. Each order goes through the lesson's workflow and
// then through its all-regular twin, so that both meet the same conditions.
type checkout struct {
	*run
	payments       sim.Payments
	local, regular *variant
	done           atomic.Int64

	callsMu sync.Mutex
	calls   map[string]int // to the provider, by card
}

type variant struct {
	name, workflow string
	orders         []orderRun
}

type orderRun struct {
	execution
	card       string
	ended      bool
	hasReceipt bool
	latency    time.Duration
	received   shop.Cents // the receipt's total
}

func newCheckout(r *run) *checkout {
	return &checkout{
		run:     r,
		local:   &variant{"local", r.program.Lesson.Workflow, make([]orderRun, r.Bank.Accounts)},
		regular: &variant{"regular", "RegularCheckoutWorkflow", make([]orderRun, r.Bank.Accounts)},
		calls:   map[string]int{},
	}
}

type watchedPayments struct {
	*checkout
	busy func()
}

func (w watchedPayments) Charge(ctx context.Context, charge shop.Charge) (string, error) {
	w.busy()
	if !pause(ctx, w.Bank.Latency) {
		return "", ctx.Err()
	}
	w.callsMu.Lock()
	w.calls[charge.CardToken]++
	w.callsMu.Unlock()
	return w.payments.Charge(ctx, charge)
}

func (c *checkout) world(busy func()) sim.World {
	return sim.World{Bank: sim.NewBank(sim.Config{}), Payments: watchedPayments{c, busy}}
}

func (c *checkout) settled() int { return int(c.done.Load()) }

func (c *checkout) drive(ctx context.Context) error {
	variants := []*variant{c.local, c.regular}
	// A new task queue's first workflow is slow, and would be the 99th percentile.
	for _, v := range variants {
		if _, err := c.order(ctx, v, "warm-up", false); err != nil {
			return err
		}
	}
	random := rand.New(rand.NewPCG(c.Bank.Seed, 0))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(c.Concurrency, 1))
	for n := 0; n < c.Bank.Accounts && ctx.Err() == nil; n++ {
		declined := random.Float64() < c.Bank.FailRate
		group.Go(func() (err error) {
			for _, v := range variants {
				if v.orders[n], err = c.order(ctx, v, fmt.Sprint(n), declined); err != nil {
					return err
				}
			}
			c.done.Add(1)
			return nil
		})
	}
	return group.Wait()
}

func (c *checkout) order(ctx context.Context, v *variant, name string, declined bool) (orderRun, error) {
	id := c.id + "-" + v.name + "-" + name
	order := shop.Order{
		ID: id, PostalCode: " 75 001 ", CardToken: "card-" + id,
		Cart: shop.Cart{Country: "FR", Items: []shop.Item{{SKU: "book", UnitPrice: 1250, Quantity: 2}}},
	}
	if declined {
		order.CardToken = sim.DeclinedCard
	}
	const mostActions = 10
	c.target.pace.wait(ctx, mostActions*max(c.Concurrency, 1)) // here, so that the pace is not timed as latency
	began := time.Now()
	e, receipt, err := await[shop.Order, shop.Receipt](ctx, c.run, id, v.workflow, order)
	hasReceipt := err == nil
	if declined && workflowEnded(err) {
		err = nil
	}
	return orderRun{e, order.CardToken, err == nil, hasReceipt, time.Since(began), receipt.Price.Total}, c.explainEnd(ctx, e, err)
}

func (c *checkout) measure(ctx context.Context, report *Report) error {
	c.audit(report)
	for _, v := range []*variant{c.local, c.regular} {
		var executions []execution
		var latencies []time.Duration
		for _, order := range v.orders {
			if order.ended {
				executions, latencies = append(executions, order.execution), append(latencies, order.latency)
			}
		}
		counts, err := c.count(ctx, executions...)
		if err != nil || len(executions) == 0 {
			return err
		}
		each := func(total int) float64 { return float64(total) / float64(len(executions)) }
		figures := &Checkout{
			Events: each(counts.Events), Markers: each(counts.LocalActivityMarkers),
			HistoryBytes: each(counts.Bytes), Actions: each(counts.Actions),
			P50Millis: percentile(latencies, 50).Seconds() * 1000, P99Millis: percentile(latencies, 99).Seconds() * 1000,
		}
		if v == c.local {
			report.Local = figures
			report.addCounts(counts)
		} else {
			report.Regular = figures
		}
	}
	return nil
}

// audit holds the orders of the lesson's own workflow against the provider's ledger.
func (c *checkout) audit(report *Report) {
	taken := map[string][]shop.Cents{}
	for _, charge := range c.payments.Taken() {
		taken[charge.CardToken] = append(taken[charge.CardToken], charge.Amount)
	}
	c.callsMu.Lock()
	defer c.callsMu.Unlock()
	wrongAmount, unpaidReceipts := 0, 0
	for _, order := range c.local.orders {
		charges := taken[order.card]
		switch {
		case order.card == sim.DeclinedCard:
			report.Failed++
			if order.hasReceipt {
				unpaidReceipts++
			}
			continue
		case len(charges) == 0:
			report.Lost++
			continue
		case len(charges) > 1:
			report.CreditedTwice++
		case c.calls[order.card] > 1:
			report.Repeated++
		}
		report.Credited++
		if charges[0] != order.received {
			wrongAmount++
		}
	}
	fault := func(what string, orders int) {
		if orders > 0 && report.Problem == "" {
			report.Faults = append(report.Faults, what+": "+comma(orders)+".")
		}
	}
	fault("Orders that were never charged", report.Lost)
	fault("Orders that got a receipt although their card was declined", unpaidReceipts)
	fault("Orders that were charged twice", report.CreditedTwice)
	fault("Orders whose charge is not the total on their receipt", wrongAmount)
}

// percentile takes the nearest rank, so it is always a value that was measured.
func percentile(values []time.Duration, percent float64) time.Duration {
	rank := int(math.Ceil(percent * float64(len(values)) / 100))
	return slices.Sorted(slices.Values(values))[rank-1]
}
