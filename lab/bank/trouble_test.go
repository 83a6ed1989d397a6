package bank_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
)

const month = "2027-01"

// scripted is a bank whose InterestDue is the test's own.
type scripted struct {
	bank.Bank
	interestDue func(ctx context.Context, id string) error
}

func (s scripted) InterestDue(ctx context.Context, period, id string) (bank.Cents, error) {
	if err := s.interestDue(ctx, id); err != nil {
		return 0, err
	}
	return s.Bank.InterestDue(ctx, period, id)
}

func tellerOf(b bank.Bank, accounts []bank.Account) bank.Teller {
	witnesses := bank.Witnesses(accounts)
	return bank.Teller{Bank: bank.Guard(b, time.Minute), Period: month, Witnesses: witnesses, Spares: func() []string { return witnesses }}
}

func TestAMonthHasOneSpelling(t *testing.T) {
	require.NoError(t, bank.CheckPeriod("2027-01"))
	for _, period := range []string{"", "2027-1", "27-01", "2027-13", "2027-00", "2027/01", " 2027-01", "2027-01\n", "2027-01-01", "+027-01"} {
		require.ErrorContains(t, bank.CheckPeriod(period), "written as 2027-01", "%q", period)
	}
}

func TestALimitTypedAsSecondsIsRefused(t *testing.T) {
	require.NoError(t, bank.Limits{}.CheckLimits())
	require.NoError(t, bank.Limits{CallTimeout: time.Second, Deadline: time.Hour}.CheckLimits())
	for _, limits := range []bank.Limits{{CallTimeout: 60}, {Deadline: 86_400}, {Deadline: -time.Hour}} {
		require.ErrorContains(t, limits.CheckLimits(), "1000000000")
	}
}

func TestClassifyKeepsTheKindAndLittleElse(t *testing.T) {
	long := strings.Repeat("é", 1<<20)
	for cause, kind := range map[error]error{
		bank.ErrRejected: bank.ErrRejected, bank.ErrUnavailable: bank.ErrUnavailable, context.DeadlineExceeded: bank.ErrUnavailable,
		io.EOF: bank.ErrUnavailable, &net.OpError{Op: "dial", Err: io.ErrClosedPipe}: bank.ErrUnavailable, errors.New("?"): bank.ErrUnexpected,
	} {
		err := bank.Classify(fmt.Errorf("%s: %w", long, cause))
		require.ErrorIs(t, err, kind)
		require.Less(t, len(err.Error()), 1000)
		require.NoError(t, errors.Unwrap(err))
	}
}

func TestGuardOutlastsAClientThatIgnoresItsContextOrPanics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never := make(chan struct{})
		defer close(never)
		began := time.Now()
		_, err := bank.Guard(scripted{interestDue: func(context.Context, string) error { <-never; return io.EOF }}, time.Minute).
			InterestDue(t.Context(), month, "a")
		require.ErrorIs(t, err, bank.ErrUnavailable)
		require.Equal(t, time.Minute, time.Since(began))

		_, err = bank.Guard(scripted{interestDue: func(context.Context, string) error { panic("boom") }}, time.Minute).
			InterestDue(t.Context(), month, "a")
		require.ErrorIs(t, err, bank.ErrUnexpected)
		require.Regexp(t, `panic at trouble_test.go:\d+: boom`, err.Error())
	})
}

func TestTellerSaysWhoseFaultItIs(t *testing.T) {
	for name, c := range map[string]struct {
		plan  func(*sim.Bank)
		batch int // how many of the bank's 20 accounts
		want  error
	}{
		"stuck":                    {func(b *sim.Bank) { b.Stick(0) }, 20, bank.ErrStuck},
		"stuck, and alone":         {func(b *sim.Bank) { b.Stick(0) }, 1, bank.ErrStuck},
		"stuck credit":             {func(b *sim.Bank) { b.StickCredit(0) }, 20, bank.ErrStuck},
		"one panics":               {func(b *sim.Bank) { b.Panic(0) }, 20, bank.ErrStuck},
		"all panic":                {(*sim.Bank).PanicAll, 20, bank.ErrBroken},
		"outage":                   {func(b *sim.Bank) { b.SetDown(true) }, 20, bank.ErrUnavailable},
		"outage of Credit":         {func(b *sim.Bank) { b.SetDown(true, "Credit") }, 20, bank.ErrUnavailable},
		"outage of InterestDue":    {func(b *sim.Bank) { b.SetDown(true, "InterestDue") }, 20, bank.ErrUnavailable},
		"frozen":                   {func(b *sim.Bank) { b.Reject(0) }, 20, bank.ErrRejected},
		"fails a few times in all": {func(b *sim.Bank) { b.Fail(6, 0) }, 20, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := sim.NewBank(sim.Config{Accounts: 20, Latency: time.Second})
			c.plan(b)
			_, err := tellerOf(b, b.All()[:c.batch]).Accrue(t.Context(), sim.ID(0), 5)
			require.ErrorIs(t, err, c.want, name)
			require.Empty(t, b.Audit(month).CreditedTwice, name)
		})
	}
}

func TestABankThatRefusesAtRandomMakesNoAccountStuck(t *testing.T) {
	for seed, share := range []float64{0.3, 0.5, 0.8} {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			b := sim.NewBank(sim.Config{Accounts: 200})
			teller := tellerOf(scripted{b, func(context.Context, string) error {
				if random.Float64() < share {
					return bank.ErrUnavailable
				}
				return nil
			}}, b.All())
			for _, account := range b.All() {
				err := bank.ErrUnavailable
				for attempt := 1; errors.Is(err, bank.ErrUnavailable); attempt++ {
					_, err = teller.Accrue(t.Context(), account.ID, attempt)
				}
				require.NoError(t, err)
			}
		})
	}
}

func TestSetAsideSaysUnknownOnlyIfTheBankIsOtherwiseWorking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := sim.NewBank(sim.Config{Accounts: 20})
		teller := tellerOf(b, b.All())

		b.SetDown(true)
		_, err := teller.SetAside(t.Context(), sim.ID(0), bank.ErrRejected)
		require.ErrorIs(t, err, bank.ErrUnavailable)
		require.Zero(t, b.Settled())

		b.SetDown(true, "Paid")
		result, err := teller.SetAside(t.Context(), sim.ID(0), bank.ErrRejected)
		require.NoError(t, err)
		require.Equal(t, []int{1, 0}, []int{result.Unknown, result.Failed})
	})
}

type listing struct {
	bank.Bank
	page []bank.Account
}

func (l listing) ListAccounts(context.Context, string, int) ([]bank.Account, error) {
	return l.page, nil
}

func TestAPageAlwaysFitsAPayload(t *testing.T) {
	for _, id := range []string{"", "\xff", strings.Repeat("x", 3<<20)} {
		_, err := bank.ReadPage(t.Context(), listing{page: []bank.Account{{ID: id}}}, "", 5, bank.Limits{})
		require.ErrorIs(t, err, bank.ErrBroken)
		require.Less(t, len(err.Error()), 1000)
	}

	ids, err := bank.ReadPage(t.Context(), sim.NewBank(sim.Config{Accounts: 40_000}), "", 40_000, bank.Limits{})
	require.NoError(t, err)
	require.Len(t, ids, 400<<10/len(`"acct-0000000",`))
	require.Equal(t, sim.ID(len(ids)-1), ids[len(ids)-1])
}

// Whatever the bank's order, a list that goes round in a circle is noticed, also
// if every page is read by a new run, and a list that does not is left alone.
func TestTrailNoticesEveryCircleAndNothingElse(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		order := random.Perm(2 + random.IntN(200))
		size, backTo := 1+random.IntN(20), random.IntN(len(order))
		var trail bank.Trail
		var err error
		cursor, next, sent := "", 0, 0
		for ; err == nil; sent += size {
			require.Less(t, sent, 4*(len(order)+size), "seed %d", seed)
			var page []string
			for range size {
				page = append(page, fmt.Sprint(order[next]))
				if next++; next == len(order) {
					next = backTo
				}
			}
			trail = bank.Trail{Pages: trail.Pages, Landmarks: trail.Landmarks}
			err, cursor = trail.Add(cursor, page), page[size-1]
		}
		require.ErrorIs(t, err, bank.ErrBroken)
		require.Greater(t, sent, len(order), "seed %d: nothing was repeated yet", seed)
	}
}

// faulty is a bank whose Credit, RecordFailure and ListAccounts may fail first.
type faulty struct {
	bank.Bank
	fault func(method, id string) error
}

func (f faulty) Credit(ctx context.Context, credit bank.Credit) error {
	if err := f.fault("Credit", credit.AccountID); err != nil {
		return err
	}
	return f.Bank.Credit(ctx, credit)
}

func (f faulty) RecordFailure(ctx context.Context, period string, failure bank.Failure) error {
	if err := f.fault("RecordFailure", failure.AccountID); err != nil {
		return err
	}
	return f.Bank.RecordFailure(ctx, period, failure)
}

func (f faulty) ListAccounts(ctx context.Context, afterID string, limit int) ([]bank.Account, error) {
	switch err := f.fault("ListAccounts", afterID); {
	case errors.Is(err, errEmptyPage):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return f.Bank.ListAccounts(ctx, afterID, limit)
}

var errEmptyPage = errors.New("send an empty page")

func TestAnUnexpectedErrorHasTimeToPass(t *testing.T) {
	for lasts, want := range map[time.Duration]error{25 * time.Second: nil, time.Hour: bank.ErrBroken} {
		synctest.Test(t, func(t *testing.T) {
			var until time.Time
			b := sim.NewBank(sim.Config{Accounts: 1})
			gateway := faulty{b, func(string, string) error {
				if time.Now().Before(until) {
					return errors.New("502 bad gateway")
				}
				return nil
			}}

			until = time.Now().Add(lasts)
			_, err := tellerOf(gateway, b.All()).Accrue(t.Context(), sim.ID(0), 1)
			require.ErrorIs(t, err, want)

			until = time.Now().Add(lasts)
			_, err = bank.ReadPage(t.Context(), gateway, "", 5, bank.Limits{})
			require.ErrorIs(t, err, want)
		})
	}
}

func TestOneEmptyPageIsNotTheEnd(t *testing.T) {
	fault := errEmptyPage
	ids, err := bank.ReadPage(t.Context(), faulty{sim.NewBank(sim.Config{Accounts: 2}), func(string, string) (err error) {
		err, fault = fault, nil
		return err
	}}, "", 5, bank.Limits{})
	require.NoError(t, err)
	require.Len(t, ids, 2)
}

func TestOnlyASpareIsEverPaidEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := sim.NewBank(sim.Config{Accounts: 20})
		b.StickCredit(0)
		teller := tellerOf(b, b.All())
		teller.Spares = func() []string { return []string{sim.ID(19)} }

		_, err := teller.Accrue(t.Context(), sim.ID(0), 5)

		require.ErrorIs(t, err, bank.ErrStuck)
		require.Equal(t, []int{1, 1}, []int{b.Settled(), int(b.Entry(month, 19).Credits)})
	})
}

func TestAnAccountThatCannotBeRecordedStopsNoOther(t *testing.T) {
	for name, c := range map[string]struct{ cause, recording, want error }{
		"the record is rejected":                {bank.ErrRejected, bank.ErrRejected, nil},
		"a stuck account's record is stuck too": {bank.ErrStuck, bank.ErrUnavailable, nil},
		"records are down":                      {bank.ErrRejected, bank.ErrUnavailable, bank.ErrUnavailable},
		"records are broken":                    {bank.ErrRejected, errors.New("permission denied"), bank.ErrBroken},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := sim.NewBank(sim.Config{Accounts: 20})
			result, err := tellerOf(faulty{b, func(string, string) error { return c.recording }}, b.All()).SetAside(t.Context(), sim.ID(0), c.cause)
			require.ErrorIs(t, err, c.want, name)
			if c.want == nil {
				require.Equal(t, []int{1, 1}, []int{result.Failed, result.Unrecorded}, name)
			}
		})
	}
}

func TestABatchThatIsMostlyStuckIsBroken(t *testing.T) {
	require.NoError(t, (&bank.Result{Failed: 4, Stuck: 4, Credited: 2}).Check())
	require.NoError(t, (&bank.Result{Failed: 50, Stuck: 50, Credited: 50}).Check())
	require.NoError(t, (&bank.Result{Failed: 50}).Check(), "a rejection is the bank's own word")
	require.ErrorIs(t, (&bank.Result{Failed: 28, Stuck: 28, Credited: 2}).Check(), bank.ErrBroken)
}

func TestTrailNoticesOneOldAccountAndAnOverlapBetweenRuns(t *testing.T) {
	var trail bank.Trail
	require.NoError(t, trail.Add("", []string{"a", "b", "c"}))
	require.NoError(t, trail.Add("c", []string{"d", "e", "f"}))
	nextRun := bank.Trail{Pages: trail.Pages, Landmarks: trail.Landmarks, Recent: trail.Recent}

	require.ErrorIs(t, trail.Add("f", []string{"g", "b"}), bank.ErrBroken)
	require.ErrorIs(t, nextRun.Add("f", []string{"e", "g"}), bank.ErrBroken)
}

func TestARerunFindsAPaidWitnessOutsideItsBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := sim.NewBank(sim.Config{Accounts: 2000})
		for n := 10; n < b.Accounts; n++ { // the first batch
			_, err := bank.Accrue(t.Context(), b, month, sim.ID(n))
			require.NoError(t, err)
		}
		b.Reject(0, 1, 2, 3, 4, 5, 6, 7, 8)
		b.StickCredit(9)
		teller := bank.Teller{Bank: bank.Guard(b, time.Minute), Period: month, Witnesses: bank.Witnesses(b.All()[:10])}

		_, err := teller.Accrue(t.Context(), sim.ID(9), 5)

		require.ErrorIs(t, err, bank.ErrStuck)
		require.Equal(t, 1990, b.Audit(month).Credited)
		require.Empty(t, b.Audit(month).CreditedTwice)
	})
}

func TestRejectionsShowThatTheBankWorksOnlyIfMostWitnessesGetOne(t *testing.T) {
	for frozen, want := range map[int]error{1: bank.ErrUnavailable, 3: bank.ErrUnavailable, 7: bank.ErrStuck} {
		synctest.Test(t, func(t *testing.T) {
			b := sim.NewBank(sim.Config{Accounts: 9})
			teller := tellerOf(scripted{b, func(_ context.Context, id string) error {
				if sim.Number(id) < frozen {
					return bank.ErrRejected
				}
				return bank.ErrUnavailable
			}}, b.All()[:8])
			for range 20 { // witnesses are asked in a random order
				_, err := teller.Accrue(t.Context(), sim.ID(8), 5)
				require.ErrorIs(t, err, want, "%d frozen", frozen)
			}
		})
	}
}

type apiError struct{ text string }

func (e *apiError) Error() string { return e.text }

func TestGuardOutlastsAnErrorThatIsANilPointer(t *testing.T) {
	b := bank.Guard(scripted{interestDue: func(context.Context, string) error { return (*apiError)(nil) }}, time.Minute)
	_, err := b.InterestDue(t.Context(), month, sim.ID(0))
	require.ErrorIs(t, err, bank.ErrUnexpected)
}
