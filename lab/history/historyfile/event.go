package historyfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	commonpb "go.temporal.io/api/common/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"

	"temporallab/lab/history"
)

// Unknown fields are skipped, because a newer server may have written them.
var (
	standard = temporalproto.CustomJSONUnmarshalOptions{DiscardUnknown: true}
	// shorthand is the HTTP API's default, which has a plain JSON value in place of each payload.
	shorthand = temporalproto.CustomJSONUnmarshalOptions{
		DiscardUnknown: true, Metadata: map[string]any{commonpb.EnablePayloadShorthandMetadataKey: true},
	}
)

// decoderDetails match what the decoder says besides its complaint: a place within
// the event, and a place in its own source, which would be a path in the module cache.
var decoderDetails = regexp.MustCompile(`^.*?\(line \d+:\d+\): *| \(in .*\.go:\d+\)$`)

// decodeEvent takes each of the three ways in which payloads are written.
func decodeEvent(text []byte) (*historypb.HistoryEvent, error) {
	// Trying first would not do here, because "json/plain" is also valid base64.
	if bytes.Contains(text, []byte(`"json/`)) || bytes.Contains(text, []byte(`"binary/`)) {
		text = encodePayloads(text)
	}
	event := &historypb.HistoryEvent{}
	err := standard.Unmarshal(text, event)
	if err == nil || shorthand.Unmarshal(text, event) == nil {
		return event, nil
	}
	// The error quotes the file.
	return nil, fmt.Errorf("%.160s", decoderDetails.ReplaceAllString(history.Printable(err.Error()), ""))
}

// encodePayloads undoes the Web UI's "human readable" download, which has text
// and JSON where a payload has base64. It returns other text as it is.
func encodePayloads(text []byte) []byte {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var document any
	if decoder.Decode(&document) != nil || decoder.More() {
		return text
	}
	encodeWithin(document)
	return compact(document)
}

// encodeWithin relies on encoding/json writing a []byte as base64.
func encodeWithin(value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			encodeWithin(element)
		}
	case map[string]any:
		metadata, _ := value["metadata"].(map[string]any)
		encoding, _ := metadata["encoding"].(string)
		isJSON := strings.HasPrefix(encoding, "json/")
		if !isJSON && !strings.HasPrefix(encoding, "binary/") {
			for _, field := range value {
				encodeWithin(field)
			}
			return
		}
		for key, field := range metadata {
			if text, ok := field.(string); ok {
				metadata[key] = []byte(text)
			}
		}
		if data, ok := value["data"]; ok && isJSON {
			value["data"] = compact(data)
		}
	}
}

func compact(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return bytes.TrimSpace(text.Bytes())
}
