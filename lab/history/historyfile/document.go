package historyfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
)

// maxEventBytes bounds the memory that a file can take. A server refuses an event over 4 MiB.
const maxEventBytes = 64_000_000

// document walks through a history's JSON: a list of events, {"events": list},
// or the API's reply, which is {"history": {"events": list}}.
type document struct {
	text    *meter
	decoder *json.Decoder
	add     func(*historypb.HistoryEvent) error

	hasList, hasEvent, isEvent, hasNextPage bool
}

func newDocument(r io.Reader, add func(*historypb.HistoryEvent) error) *document {
	text := &meter{Reader: r}
	return &document{text: text, decoder: json.NewDecoder(text), add: add}
}

func (d *document) read() error {
	first, err := d.decoder.Token()
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case first == json.Delim('['):
		err = d.readList()
	case first == json.Delim('{'):
		err = d.readObject(true)
	case bytes.HasPrefix(d.unread(), []byte("Progress:")):
		return errors.New("it is the temporal CLI's table; add -o json to that command")
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is truncated: the JSON stops before its end")
	case errors.As(err, new(*json.SyntaxError)):
		return fmt.Errorf("it is not JSON: line %d, or the value that starts there, has an %w", d.line(), err)
	case err != nil:
		return err
	}
	return cmp.Or(d.checkEnd(), d.checkContent())
}

func (d *document) checkEnd() error {
	switch _, err := d.decoder.Token(); {
	case errors.Is(err, io.EOF):
		return nil
	case err == nil:
		return errors.New("it holds several JSON values, as JSON lines do, and a history is one object")
	case errors.As(err, new(*json.SyntaxError)):
		return fmt.Errorf("it is not JSON: other text follows the value, on line %d", d.line())
	default:
		return fmt.Errorf("it is damaged at its end: %w", err)
	}
}

func (d *document) checkContent() error {
	switch {
	case d.hasEvent:
		return nil
	case d.hasList:
		return errors.New("it is JSON, but not a history: its list holds no Temporal event")
	case d.isEvent:
		return errors.New("it is a single event, not a history")
	}
	return errors.New(`it is JSON, but not a history: it has no "events" list`)
}

func (d *document) readObject(outermost bool) error {
	for d.decoder.More() {
		key, err := d.decoder.Token()
		if err != nil {
			return err
		}
		value, err := d.decoder.Token()
		switch {
		case err != nil:
		case key == "events" && value == json.Delim('['):
			err = d.readList()
		case key == "history" && value == json.Delim('{') && outermost:
			err = d.readObject(false)
		default:
			d.isEvent = d.isEvent || key == "eventId"
			d.hasNextPage = d.hasNextPage || (key == "nextPageToken" && value != nil && value != "")
			err = d.skip(value)
		}
		if err != nil {
			return err
		}
	}
	_, err := d.decoder.Token()
	return err
}

// skip reads the rest of the value that begins with this token.
func (d *document) skip(token json.Token) (err error) {
	for depth := 0; err == nil; token, err = d.decoder.Token() {
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return err
}

func (d *document) readList() error {
	d.hasList = true
	var text json.RawMessage
	for d.decoder.More() {
		d.text.sinceEvent = 0
		if err := d.decoder.Decode(&text); err != nil {
			return err
		}
		if text[0] != '{' {
			continue
		}
		event, err := decodeEvent(text)
		if err != nil {
			return fmt.Errorf("the event that ends near line %d is not as Temporal writes it: %w", d.line(), err)
		}
		if event.GetEventId() > 0 {
			d.hasEvent = d.hasEvent || event.GetEventType() != enumspb.EVENT_TYPE_UNSPECIFIED
			if err := d.add(event); err != nil {
				return err
			}
		}
	}
	_, err := d.decoder.Token()
	return err
}

func (d *document) unread() []byte {
	text, _ := io.ReadAll(d.decoder.Buffered()) // it is in memory
	return bytes.TrimLeft(text, " \t\r\n")
}

// line is where the text that the decoder has not used begins.
func (d *document) line() int { return 1 + d.text.lines - bytes.Count(d.unread(), []byte("\n")) }

// meter counts the lines that pass through it, and refuses too much text.
type meter struct {
	io.Reader
	lines, total, sinceEvent int
}

func (m *meter) Read(p []byte) (int, error) {
	switch {
	case m.total > MaxBytes:
		return 0, errTooLarge
	case m.sinceEvent > maxEventBytes:
		return 0, fmt.Errorf("%d MB of it pass without the end of an event; no server writes such a history", maxEventBytes/1_000_000)
	}
	n, err := m.Reader.Read(p)
	m.lines += bytes.Count(p[:n], []byte("\n"))
	m.total, m.sinceEvent = m.total+n, m.sinceEvent+n
	return n, err
}
