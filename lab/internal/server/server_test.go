package server

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/workspace"
)

// TestMain lets the test binary play a server that exits at once. It first
// adds its arguments and TEMPORAL_ADDRESS to a file, as a line.
func TestMain(m *testing.M) {
	path := os.Getenv("SERVER_TEST_LOG")
	if path == "" {
		m.Run()
		return
	}
	earlier, _ := os.ReadFile(path) // there is none on the first start
	err := os.WriteFile(path, fmt.Appendln(earlier, os.Args[1:], os.Getenv("TEMPORAL_ADDRESS")), 0o644)
	fmt.Fprintf(os.Stderr, "the database is missing\nand more: %v\n", err)
	os.Exit(1)
}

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

func TestAServerThatExitsIsQuoted(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	t.Setenv("SERVER_TEST_LOG", log)
	t.Setenv("TEMPORAL_ADDRESS", "somebody's-cluster")

	_, err := Program{Path: os.Args[0], Origin: "a stand-in"}.Start(t.Context(), Options{})
	require.ErrorContains(t, err, `(a stand-in) did not start: it exited. It said: "the database is missing"`)

	starts, err := os.ReadFile(log)
	require.NoError(t, err)
	require.Equal(t, 3, strings.Count(string(starts), "server start-dev --ip 127.0.0.1"), "it may have lost its port, so it is tried again")
	require.NotContains(t, string(starts), "somebody's-cluster")
}

func TestATakenPortIsNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	port := listener.Addr().(*net.TCPAddr).Port
	for _, options := range []Options{{Port: port}, {UI: true, UIPort: port}} {
		_, err := Program{Path: "never-started"}.Start(t.Context(), options)
		require.ErrorContains(t, err, fmt.Sprintf("port %d is in use", port))
	}
}
