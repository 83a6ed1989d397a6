package sim_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
)

const period = "2027-01"

func accrue(t *testing.T, b bank.Bank, n int) error {
	_, err := bank.Accrue(t.Context(), b, period, sim.ID(n))
	return err
}

func credit(t *testing.T, b bank.Bank, key string, n int, amount bank.Cents) {
	require.NoError(t, b.Credit(t.Context(), bank.Credit{IdempotencyKey: key, Period: period, AccountID: sim.ID(n), Amount: amount}))
}

func file(t *testing.T, b bank.Bank, n int) {
	require.NoError(t, b.RecordFailure(t.Context(), period, bank.Failure{AccountID: sim.ID(n)}))
}

func TestARetryAfterALostReplyPaysOnce(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 1})
	b.LoseReply(0)
	require.ErrorIs(t, accrue(t, b, 0), bank.ErrUnavailable)
	require.NoError(t, accrue(t, b, 0))
	require.Equal(t, sim.Entry{Paid: b.Interest(0), Starts: 2, Credits: 1, Repeats: 1}, b.Entry(period, 0))

	_, err := bank.Accrue(t.Context(), b, "2027-02", sim.ID(0))
	require.NoError(t, err)
	require.Equal(t, 1, b.Audit("2027-02").Credited, "the next period is another payment")
}

func TestAuditNamesEachKindOfHarm(t *testing.T) {
	const right, lost, twice, wrong, rejected, givenUp, repeated, closed, keyTaken = 0, 1, 2, 3, 4, 5, 6, 7, 8
	b := sim.NewBank(sim.Config{Accounts: 9})
	b.Reject(rejected)
	b.Close(closed)

	credit(t, b, "shared", right, b.Interest(right))
	credit(t, b, "shared", keyTaken, b.Interest(keyTaken))
	credit(t, b, "", twice, b.Interest(twice))
	credit(t, b, "", twice, b.Interest(twice))
	credit(t, b, "wrong", wrong, b.Interest(wrong)+1)
	require.ErrorIs(t, accrue(t, b, rejected), bank.ErrRejected)
	file(t, b, rejected)
	file(t, b, givenUp)
	require.NoError(t, accrue(t, b, repeated))
	require.NoError(t, accrue(t, b, repeated))

	require.Equal(t, sim.Audit{
		Credited:      4,
		Failed:        2,
		Interest:      b.Interest(right) + 2*b.Interest(twice) + b.Interest(wrong) + 1 + b.Interest(repeated),
		Lost:          []int{lost, keyTaken},
		CreditedTwice: []int{twice},
		WrongAmount:   []int{wrong},
		WronglyFailed: []int{givenUp},
		Repeated:      []int{repeated},
	}, b.Audit(period))
	require.Equal(t, 6, b.Settled())
}

func TestPagingSkipsClosedAccountsAndNoOthers(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 10})
	b.Close(0, 3, 4, 9)
	var pages [][]int
	for after := ""; ; {
		accounts, err := b.ListAccounts(t.Context(), after, 2)
		require.NoError(t, err)
		if len(accounts) == 0 {
			break
		}
		var page []int
		for _, account := range accounts {
			page, after = append(page, sim.Number(account.ID)), account.ID
		}
		pages = append(pages, page)
		b.Close(page...) // which would shift a page that went by position
	}
	require.Equal(t, [][]int{{1, 2}, {5, 6}, {7, 8}}, pages)
}

func TestSpreadLatenciesKeepTheirMean(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := sim.NewBank(sim.Config{Accounts: 20_000, Latency: time.Second, Spread: true})
		var total, slowest time.Duration
		for n := range b.Accounts {
			started := time.Now() // the bubble's clock
			require.NoError(t, accrue(t, b, n))
			total, slowest = total+time.Since(started), max(slowest, time.Since(started))
		}
		require.InEpsilon(t, 1, total.Seconds()/float64(b.Accounts), 0.02)
		require.Equal(t, 5*time.Second, slowest)
	})
}

// However a caller orders and repeats its work, with the right key the ledger
// holds exactly the accounts that it saw through, each paid once.
func TestLedgerAgreesWithACarefulCaller(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		b := sim.NewBank(sim.Config{Accounts: 1 + r.IntN(40), Seed: seed, FailRate: r.Float64() / 2})
		paid, filed := map[int]bank.Cents{}, map[int]bool{}
		for range r.IntN(80) {
			n := r.IntN(b.Accounts)
			b.Fail(r.IntN(3), n)
			if r.IntN(2) == 0 {
				b.LoseReply(n)
			}
			interest, err := bank.Accrue(t.Context(), b, period, sim.ID(n))
			for range 3 {
				if err != nil {
					interest, err = bank.Accrue(t.Context(), b, period, sim.ID(n))
				}
			}
			if err == nil {
				paid[n] = interest
				continue
			}
			require.ErrorIs(t, err, bank.ErrRejected, "seed %d", seed)
			file(t, b, n)
			filed[n] = true
		}

		want := sim.Audit{Credited: len(paid), Failed: len(filed)}
		for n := range b.Accounts {
			want.Interest += paid[n]
			if _, ok := paid[n]; !ok && !filed[n] {
				want.Lost = append(want.Lost, n)
			}
		}
		got := b.Audit(period)
		got.Repeated = nil // harmless
		require.Equal(t, want, got, "seed %d", seed)
		require.Equal(t, len(paid)+len(filed), b.Settled(), "seed %d", seed)
	}
}

// The call's timer and its caller's fire in the same instant, and either may be first.
func TestACallThatHasTimedOutMakesRoomAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := sim.NewBank(sim.Config{Accounts: 2, MaxInFlight: 1})
		b.HangAlways(0)
		for range 100 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			go func() {
				defer cancel()
				_, _ = b.InterestDue(ctx, period, sim.ID(0))
			}()
			<-time.After(time.Minute - 1)
			require.ErrorIs(t, accrue(t, b, 1), bank.ErrUnavailable, "the call still has time")
			<-time.After(1)
			require.NoError(t, accrue(t, b, 1))
		}
		require.Equal(t, 1, b.Peak())
	})
}
