// Command devserver is the course's built-in Temporal server. It takes the
// flags of `temporal server start-dev` that the course uses, so that one code
// path starts either. It keeps everything in memory and listens on loopback.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"go.temporal.io/server/common/dynamicconfig"
)

const loopback = "127.0.0.1"

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("devserver: ", err)
	}
}

func run(args []string) error {
	if len(args) < 2 || !slices.Equal(args[:2], []string{"server", "start-dev"}) {
		return errors.New("usage: devserver server start-dev [flags]")
	}
	settings := dynamicconfig.StaticClient{dynamicconfig.EnableServerVersionCheck.Key(): false}

	flags := flag.NewFlagSet("server start-dev", flag.ExitOnError)
	ip := flags.String("ip", loopback, "address to listen on; only "+loopback+" is accepted")
	port := flags.Int("port", 7233, "port of the gRPC frontend")
	uiPort := flags.Int("ui-port", 8233, "port of the Web UI")
	headless := flags.Bool("headless", false, "leave out the Web UI")
	logLevel := flags.String("log-level", "error", "debug, info, warn or error")
	flags.Func("dynamic-config-value", "a server setting, as `KEY=JSON`", func(pair string) error {
		key, text, _ := strings.Cut(pair, "=")
		var value any // each setting has a type of its own
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return fmt.Errorf("the value of %s is not JSON: %w", key, err)
		}
		// JSON has only floats, and the server's integer settings refuse them.
		if number, ok := value.(float64); ok && number == float64(int(number)) {
			value = int(number)
		}
		settings[dynamicconfig.MakeKey(key)] = value
		return nil
	})
	if err := flags.Parse(args[2:]); err != nil {
		return err
	}
	if *ip != loopback {
		return fmt.Errorf("this server has no authentication, so it listens only on %s", loopback)
	}

	stopped := make(chan os.Signal, 1)
	signal.Notify(stopped, os.Interrupt, syscall.SIGTERM)
	if err := startServer(*port, *logLevel, settings); err != nil {
		return err
	}
	uiFailed := make(chan error, 1)
	if !*headless {
		go func() { uiFailed <- serveUI(*uiPort, address(*port)) }()
	}
	// Nothing is stored, so there is nothing to shut down in order.
	select {
	case <-stopped:
		return nil
	case err := <-uiFailed:
		return fmt.Errorf("the Web UI stopped: %w", err)
	}
}

func address(port int) string {
	return net.JoinHostPort(loopback, fmt.Sprint(port))
}
