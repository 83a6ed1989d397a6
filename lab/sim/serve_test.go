package sim_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/bank"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
)

func dial(t *testing.T, b *sim.Bank, payments *sim.Payments) sim.World {
	listener, err := sim.Serve(sim.World{Bank: b, Payments: payments}, 0)
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	world, err := sim.Dial(listener.Addr().String())
	require.NoError(t, err)
	return world
}

func TestErrorsKeepTheirIdentityAcrossTheWire(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 2})
	b.Reject(0)
	b.Fail(1, 1)
	world := dial(t, b, &sim.Payments{})
	charge := func(card string) error {
		_, err := world.Payments.Charge(t.Context(), shop.Charge{CardToken: card})
		return err
	}
	got := map[error]error{
		bank.ErrRejected:    accrue(t, world.Bank, 0),
		bank.ErrUnavailable: accrue(t, world.Bank, 1),
		shop.ErrDeclined:    charge(sim.DeclinedCard),
		shop.ErrUnavailable: charge(sim.OfflineCard),
	}
	for want, err := range got {
		require.ErrorIs(t, err, want)
		for other := range got {
			if !errors.Is(want, other) {
				require.NotErrorIs(t, err, other)
			}
		}
	}
	require.EqualError(t, got[bank.ErrRejected], "acct-0000000 is frozen: account rejected")
}

func TestRemoteCallsReachTheLedger(t *testing.T) {
	b, payments := sim.NewBank(sim.Config{Accounts: 3}), &sim.Payments{}
	world := dial(t, b, payments)

	page, err := world.Bank.ListAccounts(t.Context(), sim.ID(0), 1)
	require.NoError(t, err)
	require.Equal(t, []bank.Account{b.Account(1)}, page)
	require.NoError(t, accrue(t, world.Bank, 0))
	file(t, world.Bank, 1)
	require.Equal(t, sim.Audit{Credited: 1, Failed: 1, Interest: b.Interest(0), Lost: []int{2}, WronglyFailed: []int{1}}, b.Audit(period))

	charge := shop.Charge{IdempotencyKey: "order-1", CardToken: "card-1", Amount: 5}
	for range 2 {
		id, err := world.Payments.Charge(t.Context(), charge)
		require.NoError(t, err)
		require.Equal(t, "charge-1", id)
	}
	require.Equal(t, []shop.Charge{charge}, payments.Taken())
}

func TestARemoteCallEndsWithItsContext(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 1})
	b.Hold(0)
	defer b.ReleaseAll()
	ctx, cancel := context.WithCancel(t.Context())
	b.Observe(func(sim.Call) { cancel() })
	_, err := dial(t, b, nil).Bank.InterestDue(ctx, period, sim.ID(0))
	require.ErrorIs(t, err, context.Canceled)
}

func TestAPanicAndALookUpCrossTheWire(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 1})
	b.FreezeAfterPaying(sim.ClientPanics, 0)
	remote := dial(t, b, nil).Bank
	require.Panics(t, func() { _ = accrue(t, remote, 0) })

	amount, paid, err := remote.Paid(t.Context(), bank.CreditKey(period, sim.ID(0)))
	require.NoError(t, err)
	require.True(t, paid)
	require.Equal(t, b.Interest(0), amount)
}
