package host

import (
	"errors"
	"fmt"

	"github.com/BurntSushi/toml"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
)

// ClientOptions finds Temporal as the temporal CLI does: from TEMPORAL_ADDRESS
// and its kin, or from a profile.
func ClientOptions() (client.Options, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		// The parser quotes the text that it stumbled on, which may be an API key.
		err = fmt.Errorf("line %d of the profile file (TEMPORAL_CONFIG_FILE, or temporal.toml) is not valid TOML", syntax.Position.Line)
	}
	if err != nil {
		return client.Options{}, fmt.Errorf("read Temporal's connection settings: %w", err)
	}
	return options, nil
}
