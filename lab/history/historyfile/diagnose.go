package historyfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"temporallab/lab/history"
)

// diagnose says what text is, since it is not a history. readErr is what the
// SDK's reader made of it, and nil if that merely found no events.
func diagnose(text []byte, readErr error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	var first, second json.RawMessage
	var syntax *json.SyntaxError
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is truncated: the JSON stops before its end")
	case bytes.HasPrefix(text, []byte("Progress:")):
		return errors.New("it is the temporal CLI's table; add -o json to that command")
	case errors.As(err, &syntax):
		return fmt.Errorf("it is not JSON: line %d has an %w", lineAt(text, syntax.Offset-1), err)
	case err != nil:
		return err
	}
	end := decoder.InputOffset()
	if err := decoder.Decode(&second); err == nil {
		return errors.New("it holds several JSON values, as JSON lines do, and a history is one object")
	} else if !errors.Is(err, io.EOF) {
		return fmt.Errorf("it is not JSON: other text follows the value that ends on line %d", lineAt(text, end))
	}

	var object struct{ Events, EventID json.RawMessage }
	switch {
	case first[0] == '[':
		return errors.New(`it is a JSON list, and a history is an object: {"events": [...]}`)
	case json.Unmarshal(first, &object) != nil || (object.Events == nil && object.EventID == nil):
		return errors.New(`it is JSON, but not a history: it has no "events" list`)
	case object.Events == nil:
		return errors.New("it is a single event, not a history")
	case readErr != nil:
		return fmt.Errorf("its events are not as Temporal writes them: %s", complaint(readErr))
	default:
		return errors.New(`it is JSON, but not a history: its "events" list holds no Temporal event`)
	}
}

func lineAt(text []byte, offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// complaint is the reader's error, which quotes the file, made safe and short.
func complaint(readErr error) string {
	return fmt.Sprintf("%.160s", strings.TrimPrefix(history.Printable(readErr.Error()), "temporalproto: "))
}
