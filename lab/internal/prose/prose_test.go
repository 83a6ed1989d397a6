package prose_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/prose"
)

func TestWrapKeepsEveryWordAndFitsTheScreen(t *testing.T) {
	const width = 75
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var words []string
		for range random.IntN(80) {
			words = append(words, strings.Repeat("é", 1+random.IntN(20)))
		}
		wrapped := prose.Wrap(strings.Join(words, " "), width)
		require.Equal(t, strings.Join(words, " "), strings.ReplaceAll(wrapped, "\n", " "))
		for line := range strings.SplitSeq(wrapped, "\n") {
			require.LessOrEqual(t, len([]rune(line)), width)
		}
	}
}

func TestWrapLeavesIndentedLinesAlone(t *testing.T) {
	require.Equal(t, "one\ntwo\n\n  three  four", prose.Wrap("one two\n\n  three  four\n", 5))
}
