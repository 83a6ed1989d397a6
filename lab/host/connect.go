package host

import (
	"errors"
	"fmt"
	"os"

	"github.com/BurntSushi/toml"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
)

// ClientOptions finds Temporal as the temporal CLI does: from TEMPORAL_ADDRESS
// and the other variables, or from a profile.
func ClientOptions() (client.Options, error) {
	if preset := os.Getenv("TEMPORAL_ENV"); preset != "" {
		// Going on without it would reach another server than the CLI does.
		return client.Options{}, fmt.Errorf("TEMPORAL_ENV is %q, but only the temporal CLI can read its presets. "+
			"Unset it, and set TEMPORAL_ADDRESS or TEMPORAL_PROFILE", preset)
	}
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{EnvLookup: cliEnvironment{envconfig.EnvLookupOS}})
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		// The parser quotes the text that it stumbled on, which may be an API key.
		err = fmt.Errorf("line %d of the profile file (TEMPORAL_CONFIG_FILE, or temporal.toml) is not valid TOML", syntax.Position.Line)
	}
	if err != nil {
		return client.Options{}, fmt.Errorf("read Temporal's connection settings: %w", err)
	}
	return options, nil
}

// shortNames are variables that the CLI reads and the SDK does not, by the SDK's name for each.
var shortNames = map[string]string{
	"TEMPORAL_TLS_SERVER_CA_CERT_PATH": "TEMPORAL_TLS_CA",
	"TEMPORAL_TLS_SERVER_CA_CERT_DATA": "TEMPORAL_TLS_CA_DATA",
	"TEMPORAL_TLS_CLIENT_CERT_PATH":    "TEMPORAL_TLS_CERT",
	"TEMPORAL_TLS_CLIENT_CERT_DATA":    "TEMPORAL_TLS_CERT_DATA",
	"TEMPORAL_TLS_CLIENT_KEY_PATH":     "TEMPORAL_TLS_KEY",
	"TEMPORAL_TLS_CLIENT_KEY_DATA":     "TEMPORAL_TLS_KEY_DATA",
}

type cliEnvironment struct{ envconfig.EnvLookup }

func (e cliEnvironment) LookupEnv(name string) (string, bool) {
	if short, has := shortNames[name]; has && os.Getenv(name) == "" && os.Getenv(short) != "" {
		name = short
	}
	return e.EnvLookup.LookupEnv(name)
}
