package historyfile

import (
	"bytes"
	"encoding/json"
	"strings"
)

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
