package export

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFailedWriteLeavesNothing(t *testing.T) {
	module := t.TempDir()

	// No name can be both a file and a folder, so this fails after the first of the two.
	err := target{dir: filepath.Join(module, "new", "batch")}.write(map[string][]byte{"a": nil, "a/b": nil})

	require.ErrorContains(t, err, "nothing was written")
	left, err := os.ReadDir(module)
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a"), []byte("mine"), 0o644))

	require.Error(t, target{dir: dir}.write(map[string][]byte{"a": []byte("exported")}))

	text, err := os.ReadFile(filepath.Join(dir, "a"))
	require.NoError(t, err)
	require.Equal(t, "mine", string(text))
}
