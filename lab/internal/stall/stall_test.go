package stall

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestPatienceCountsFromTheLastProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		everySecondForAMinute := func() int64 { return int64(min(time.Since(began), time.Minute) / time.Second) }
		<-Watch(t.Context(), everySecondForAMinute, func() time.Duration { return 7 * time.Second })
		require.Equal(t, 67*time.Second, time.Since(began))
	})
}
