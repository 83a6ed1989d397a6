package server

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/workspace"
)

func placeProgram(t *testing.T, path string) string {
	if runtime.GOOS == "windows" && filepath.Ext(path) == "" {
		path += ".exe"
	}
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, nil, 0o755))
	return path
}

func TestFindChooses(t *testing.T) {
	root, err := workspace.Root()
	require.NoError(t, err)
	for _, cacheVariable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(cacheVariable, t.TempDir())
	}
	builtin, err := cachedPath(filepath.Join(root, "lab", "cmd", "devserver"))
	require.NoError(t, err)
	placeProgram(t, builtin)
	// Neither PATH has the go command, so no build can start.
	withCLI, without := t.TempDir(), t.TempDir()
	cli := placeProgram(t, filepath.Join(withCLI, "temporal"))
	other := placeProgram(t, filepath.Join(t.TempDir(), "other"))

	for name, c := range map[string]struct{ choice, path, want string }{
		"the CLI on PATH":          {"", withCLI, cli},
		"else the built-in one":    {"", without, builtin},
		"builtin over the CLI":     {"builtin", withCLI, builtin},
		"a path over the CLI":      {other, withCLI, other},
		"no path that is missing":  {other + "-missing", withCLI, ""},
		"no folder":                {withCLI, withCLI, ""},
		"no misspelling of a word": {"built-in", withCLI, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("LAB_SERVER", c.choice)
			t.Setenv("PATH", c.path)
			program, err := Find(t.Context(), func(p Progress) { t.Errorf("a build began: %s", p.Stage) })
			if c.want == "" {
				require.ErrorContains(t, err, fmt.Sprintf("LAB_SERVER is %q, which is not a program", c.choice))
				return
			}
			require.NoError(t, err)
			require.Equal(t, c.want, program.Path)
		})
	}
}

func TestAChangedSourceGetsANewBuild(t *testing.T) {
	source := t.TempDir()
	pathAfterWriting := func(name, text string) string {
		require.NoError(t, os.WriteFile(filepath.Join(source, name), []byte(text), 0o644))
		path, err := cachedPath(source)
		require.NoError(t, err)
		return path
	}
	first := pathAfterWriting("main.go", "package main")
	require.Equal(t, first, pathAfterWriting("notes.txt", "no part of the program"))
	require.NotEqual(t, first, pathAfterWriting("go.mod", "module other"))
}
