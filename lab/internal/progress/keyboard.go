package progress

import (
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// In raw mode the terminal sends no signal for these keys, so watch must act on them.
const ctrlC, ctrlD, ctrlZ, ctrlBackslash = 3, 4, 26, 28

// keyboard is the input of watch.
type keyboard struct {
	keys    <-chan byte
	suspend func() error // does what Ctrl-Z does, and returns after fg
	close   func()
}

// openKeyboard reads keys from in. With raw, in is a terminal, and each key comes without Enter.
func openKeyboard(ctx context.Context, in *os.File, raw bool) (keyboard, error) {
	if !raw {
		// A watch whose input has ended is still of use.
		return keyboard{readKeys(ctx, in, 0), func() error { return nil }, func() {}}, nil
	}
	fd := int(in.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return keyboard{}, fmt.Errorf("read keys from the terminal: %w", err)
	}
	restore := func() { _ = term.Restore(fd, before) }
	suspend := func() (err error) {
		restore()
		stopJob()
		_, err = term.MakeRaw(fd)
		return err
	}
	// On Windows Ctrl-Z ends the input. No key could stop watch after that, so it quits.
	return keyboard{readKeys(ctx, in, ctrlD), suspend, restore}, nil
}

// readKeys delivers what is typed, and then the key atEnd.
func readKeys(ctx context.Context, in io.Reader, atEnd byte) <-chan byte {
	keys := make(chan byte)
	go func() {
		for err := error(nil); err == nil; {
			key := []byte{atEnd}
			_, err = io.ReadFull(in, key)
			select {
			case keys <- key[0]:
			case <-ctx.Done():
				return
			}
		}
	}()
	return keys
}
