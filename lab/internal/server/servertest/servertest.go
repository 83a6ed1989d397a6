// Package servertest gives the kit's own tests a real server.
package servertest

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"temporallab/lab/internal/server"
)

// Client is connected to the default namespace of a server that ends with the test.
func Client(t *testing.T) client.Client {
	program, err := server.Find(t.Context(), func(server.Progress) {})
	require.NoError(t, err)
	running, err := program.Start(t.Context(), server.Options{})
	require.NoError(t, err)
	t.Cleanup(running.Stop)
	c, err := client.DialContext(t.Context(), client.Options{HostPort: running.Address, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}
