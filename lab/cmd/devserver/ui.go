package main

import (
	ui "github.com/temporalio/ui-server/v2/server"
	"github.com/temporalio/ui-server/v2/server/config"
	"github.com/temporalio/ui-server/v2/server/server_options"
)

// serveUI serves Temporal's Web UI until it fails.
func serveUI(port int, frontend string) error {
	return ui.NewServer(server_options.WithConfigProvider(&config.Config{
		Host:                loopback,
		Port:                port,
		TemporalGRPCAddress: frontend,
		EnableUI:            true,
		DefaultNamespace:    "default",
		DisableNewsFetch:    true, // it would call an outside host
		HideLogs:            true,
		CORS:                config.CORS{CookieInsecure: true}, // the UI is served over plain HTTP
	})).Start()
}
