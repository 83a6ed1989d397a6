package harness

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
)

// TestMain lets the test binary play a server: one of the version that
// SERVER_TEST_VERSION gives, or one that exits at once. That one first adds its
// arguments and TEMPORAL_ADDRESS to a file, as a line.
func TestMain(m *testing.M) {
	if version := os.Getenv("SERVER_TEST_VERSION"); version != "" {
		log.Fatal(playServer(version))
	}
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

type versionService struct {
	workflowservice.UnimplementedWorkflowServiceServer
	version string
}

func (s versionService) GetSystemInfo(context.Context, *workflowservice.GetSystemInfoRequest) (*workflowservice.GetSystemInfoResponse, error) {
	return &workflowservice.GetSystemInfoResponse{ServerVersion: s.version}, nil
}

func (versionService) DescribeNamespace(context.Context, *workflowservice.DescribeNamespaceRequest) (*workflowservice.DescribeNamespaceResponse, error) {
	return &workflowservice.DescribeNamespaceResponse{}, nil
}

func playServer(version string) error {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, os.Args[slices.Index(os.Args, "--port")+1]))
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	workflowservice.RegisterWorkflowServiceServer(server, versionService{version: version})
	return server.Serve(listener)
}

func TestAnOldServerIsRefused(t *testing.T) {
	for version, accepted := range map[string]bool{"1.9.0": false, "1.29.3": false, "1.30.0": true, "1.100.0-rc1": true, "2.0.0": true} {
		t.Run(version, func(t *testing.T) {
			t.Setenv("SERVER_TEST_VERSION", version)
			s, err := Program{Path: os.Args[0], Origin: "a stand-in", Instead: "Or use another."}.Start(t.Context(), ServerOptions{})
			if !accepted {
				require.ErrorContains(t, err, "(a stand-in) is too old: its server is version "+version)
				require.ErrorContains(t, err, "Or use another.")
				return
			}
			require.NoError(t, err)
			require.NoError(t, s.Check())
			s.Stop()
			require.ErrorIs(t, s.Check(), ErrServerGone)
		})
	}
}

func TestAServerThatExitsIsQuoted(t *testing.T) {
	log := filepath.Join(t.TempDir(), "starts")
	t.Setenv("SERVER_TEST_LOG", log)
	t.Setenv("TEMPORAL_ADDRESS", "somebody's-cluster")

	_, err := Program{Path: os.Args[0], Origin: "a stand-in"}.Start(t.Context(), ServerOptions{})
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
	for _, options := range []ServerOptions{{Port: port}, {UI: true, UIPort: port}} {
		_, err := Program{Path: "never-started"}.Start(t.Context(), options)
		require.ErrorContains(t, err, fmt.Sprintf("port %d is in use", port))
	}
}
