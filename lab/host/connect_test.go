package host

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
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

func TestTheCLIsShortNamesAreRead(t *testing.T) {
	t.Setenv("TEMPORAL_CONFIG_FILE", os.DevNull)
	t.Setenv("TEMPORAL_ENV", "")
	server := httptest.NewTLSServer(nil) // for its certificate
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	settings := map[string][]byte{"CA": certificate, "CERT": certificate, "KEY": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})}

	for _, suffix := range []string{"", "_DATA"} {
		t.Run("TEMPORAL_TLS_CA"+suffix, func(t *testing.T) {
			for name, text := range settings {
				value := string(text)
				if suffix == "" {
					value = filepath.Join(t.TempDir(), name)
					require.NoError(t, os.WriteFile(value, text, 0o600))
				}
				t.Setenv("TEMPORAL_TLS_"+name+suffix, value)
			}
			options, err := ClientOptions()
			require.NoError(t, err)
			require.NotNil(t, options.ConnectionOptions.TLS)
			assert.NotNil(t, options.ConnectionOptions.TLS.RootCAs)
			assert.Len(t, options.ConnectionOptions.TLS.Certificates, 1)
		})
	}
}

func TestAPresetOfTheCLIIsNotPassedOver(t *testing.T) {
	t.Setenv("TEMPORAL_ENV", "staging")
	_, err := ClientOptions()
	require.ErrorContains(t, err, `TEMPORAL_ENV is "staging"`)
}
