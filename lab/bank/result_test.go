package bank_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"temporallab/lab/bank"
)

func failures(n int) bank.Result {
	var result bank.Result
	for i := range n {
		result.AddFailure(bank.Failure{AccountID: fmt.Sprint(i), Reason: "frozen"})
	}
	return result
}

func TestResultCountsEveryFailureAndNamesTheFirst(t *testing.T) {
	result := failures(1000)
	require.Equal(t, 1000, result.Failed)
	require.Len(t, result.Failures, bank.MaxNamedFailures)
	require.Equal(t, "0", result.Failures[0].AccountID)
}

func TestResultCutsALongReasonBetweenCharacters(t *testing.T) {
	var result bank.Result
	result.AddFailure(bank.Failure{Reason: strings.Repeat("€", 1000)})
	reason := result.Failures[0].Reason
	require.True(t, utf8.ValidString(reason))
	require.Len(t, reason, 198)
}

func TestCopiesOfAResultShareNothing(t *testing.T) {
	for n := range bank.MaxNamedFailures {
		one := failures(n)
		other := one
		one.AddFailure(bank.Failure{AccountID: "one"})
		other.AddFailure(bank.Failure{AccountID: "other"})
		require.Equal(t, "one", one.Failures[n].AccountID)
	}
}

func TestMergedChunksEqualOneBatch(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0))
		var whole, merged, chunk bank.Result
		accounts := r.IntN(200)
		for n := range accounts {
			outcome := r.IntN(4)
			for _, result := range []*bank.Result{&whole, &chunk} {
				switch outcome {
				case 0:
					result.AddFailure(bank.Failure{AccountID: fmt.Sprint(n)})
				case 1:
					result.AlreadyCredited++
				default:
					result.AddCredit(bank.Cents(n))
				}
			}
			if r.IntN(30) == 0 || n == accounts-1 {
				merged.Merge(chunk)
				chunk = bank.Result{}
			}
		}
		require.Equal(t, whole, merged, "seed %d", seed)
		require.Equal(t, accounts, merged.Total(), "seed %d", seed)
	}
}
