package host

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABrokenProfileDoesNotGiveAwayItsKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "temporal.toml")
	require.NoError(t, os.WriteFile(path, []byte("[profile.default]\napi_key = unquotedsecret\n"), 0o600))
	t.Setenv("TEMPORAL_CONFIG_FILE", path)

	_, err := ClientOptions()
	require.ErrorContains(t, err, "line 2")
	assert.NotContains(t, err.Error(), "unquotedsecret")
}
