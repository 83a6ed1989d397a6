package report

import (
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/stretchr/testify/require"
)

func init() { text.DisableColors() }

func TestHintIsFoldedButItsCodeIsNot(t *testing.T) {
	code := strings.Repeat("x ", 50) + "x"
	got := hintForScreen(strings.Repeat("word word\n", 10) + "- one\n  item\n- two\n\n```go\n\t" + code + "\n```")
	require.Equal(t, strings.Repeat("word ", 15)+"word\nword word word word\n- one item\n- two\n\n    "+code+"\n", got)
}
