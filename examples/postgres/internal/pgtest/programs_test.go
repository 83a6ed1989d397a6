package pgtest

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWithoutPostgreSQLTheErrorSaysHowToGetIt(t *testing.T) {
	_, err := findPrograms([]string{t.TempDir()}, t.TempDir(), nil)
	require.ErrorContains(t, err, "apt-get install postgresql")
	require.ErrorContains(t, err, "conda-forge postgresql")
}
