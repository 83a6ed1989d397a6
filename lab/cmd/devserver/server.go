package main

import (
	"fmt"

	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	sqliteplugin "go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/testing/freeport"
	"go.temporal.io/server/schema/sqlite"
	"go.temporal.io/server/temporal"
)

const clusterName = "active"

// startServer starts the frontend, history and matching services, with the
// namespace "default". The worker service is left out: it runs schedules and
// batch operations, which no lesson uses.
func startServer(port int, logLevel string, settings dynamicconfig.Client) error {
	database := &config.SQL{
		PluginName:        sqliteplugin.PluginName,
		DatabaseName:      "temporal",
		ConnectAttributes: map[string]string{"mode": "memory", "cache": "shared"},
	}
	namespace, err := sqlite.NewNamespaceConfig(clusterName, "default", false, nil)
	if err != nil {
		return fmt.Errorf("describe the namespace: %w", err)
	}
	if err := sqlite.CreateNamespaces(database, namespace); err != nil {
		return fmt.Errorf("create the namespace: %w", err)
	}

	// Static hosts spare the services seconds of finding each other by gossip.
	services := map[string]config.Service{}
	hosts := map[primitives.ServiceName]static.Hosts{}
	for name, port := range map[primitives.ServiceName]int{
		primitives.FrontendService: port,
		primitives.HistoryService:  freeport.MustGetFreePort(),
		primitives.MatchingService: freeport.MustGetFreePort(),
		primitives.WorkerService:   freeport.MustGetFreePort(),
	} {
		services[string(name)] = config.Service{RPC: config.RPC{GRPCPort: port, BindOnIP: loopback}}
		hosts[name] = static.SingleLocalHost(address(port))
	}

	server, err := temporal.NewServer(
		temporal.WithConfig(&config.Config{
			Global: config.Global{Membership: config.Membership{BroadcastAddress: loopback}},
			Persistence: config.Persistence{
				DefaultStore:     "memory",
				VisibilityStore:  "memory",
				NumHistoryShards: 1,
				DataStores:       map[string]config.DataStore{"memory": {SQL: database}},
			},
			ClusterMetadata: &cluster.Config{
				FailoverVersionIncrement: 10,
				MasterClusterName:        clusterName,
				CurrentClusterName:       clusterName,
				ClusterInformation: map[string]cluster.ClusterInformation{
					clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: address(port)},
				},
			},
			DCRedirectionPolicy: config.DCRedirectionPolicy{Policy: "noop"},
			Services:            services,
			PublicClient:        config.PublicClient{HostPort: address(port)},
		}),
		temporal.ForServices([]string{
			string(primitives.FrontendService), string(primitives.HistoryService), string(primitives.MatchingService),
		}),
		temporal.WithStaticHosts(hosts),
		temporal.WithDynamicConfigClient(settings),
		temporal.WithLogger(log.NewZapLogger(log.BuildZapLogger(log.Config{Level: logLevel}))),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		temporal.WithAuthorizer(authorization.NewNoopAuthorizer()),
		temporal.WithClaimMapper(func(*config.Config) authorization.ClaimMapper {
			return authorization.NewNoopClaimMapper()
		}),
	)
	if err != nil {
		return fmt.Errorf("configure the server: %w", err)
	}
	return server.Start()
}
