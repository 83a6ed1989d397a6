package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/proc"
	"temporallab/lab/sim"
)

type serveFlags struct {
	port, uiPort, bankPort int
	bank                   sim.Config
}

func init() {
	flags := serveFlags{bank: sim.Config{Spread: true}}
	cmd := &cobra.Command{
		Use:   "serve [LESSON]",
		Short: "Keep a Temporal server, its Web UI and the simulated bank running",
		Long: `Runs a Temporal server, its Web UI and the simulated bank and payment provider
until Ctrl-C, and prints the commands that start a lesson's worker and workflow.
All three listen on this machine only, and keep nothing when they end.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			lessons, err := course.Lessons()
			if err != nil {
				return err
			}
			if len(args) == 1 {
				lesson, err := course.Find(lessons, args[0])
				if err != nil {
					return usageError{err}
				}
				lessons = []course.Lesson{lesson}
			}
			return serveUntilDone(cmd.Context(), cmd.OutOrStdout(), lessons, flags)
		},
	}
	cmd.Flags().IntVar(&flags.port, "port", 7233, "the server's port; 0 picks a free one")
	cmd.Flags().IntVar(&flags.uiPort, "ui-port", 8233, "the Web UI's port")
	cmd.Flags().IntVar(&flags.bankPort, "bank-port", sim.DefaultPort, "the bank's port")
	cmd.Flags().IntVar(&flags.bank.Accounts, "accounts", 10_000, "accounts in the bank")
	cmd.Flags().DurationVar(&flags.bank.Latency, "latency", 900*time.Millisecond, "mean time that an account takes")
	root.AddCommand(cmd)
}

// check refuses bad values and taken ports before a build that may take minutes.
func (f serveFlags) check() error {
	if f.bank.Accounts < 1 || f.bank.Accounts > sim.MaxAccounts {
		return usageErrorf("--accounts must be from 1 to %d", sim.MaxAccounts)
	}
	if f.bank.Latency < 0 || f.bank.Latency > time.Hour {
		return usageErrorf("--latency must be from 0 to 1h")
	}
	taken := map[int]string{}
	for _, p := range []struct {
		flag string
		port int
	}{{"--port", f.port}, {"--ui-port", f.uiPort}, {"--bank-port", f.bankPort}} {
		switch {
		case p.port < 0 || p.port > 65535:
			return usageErrorf("%s must be from 0 to 65535", p.flag)
		case p.port != 0 && taken[p.port] != "":
			return usageErrorf("%s and %s are both %d", taken[p.port], p.flag, p.port)
		}
		taken[p.port] = p.flag
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", p.port))
		if err != nil {
			return fmt.Errorf("port %d is not free (%w).\nStop the server that has it, or choose another with %s", p.port, errors.Unwrap(err), p.flag)
		}
		_ = listener.Close()
	}
	return nil
}

func serveUntilDone(ctx context.Context, out io.Writer, lessons []course.Lesson, flags serveFlags) error {
	program, err := findServer(ctx)
	if err != nil {
		return err
	}
	ledger := newServeLedger(flags.bank)
	world, err := sim.Serve(sim.World{Bank: ledger.bank, Payments: ledger.payments}, flags.bankPort)
	if err != nil {
		return err
	}
	defer func() { _ = world.Close() }()
	temporal, err := program.Start(ctx, harness.ServerOptions{Port: flags.port, UI: true, UIPort: flags.uiPort})
	if err != nil {
		return err
	}
	defer temporal.Stop()

	inputs, remove, err := proc.TempDir()
	if err != nil {
		return err
	}
	defer remove()
	guide := serveGuide{server: temporal.Address, bank: world.Addr().String(), accounts: flags.bank, inputs: inputs}
	if err := guide.write(out, lessons); err != nil {
		return err
	}
	fmt.Fprintf(out, "Server  %s (%s)\n", temporal.Address, program.Origin)
	fmt.Fprintf(out, "Bank    %s (%s of about %v)\n", world.Addr(), counted(flags.bank.Accounts, "account"), flags.bank.Latency)
	fmt.Fprintf(out, "Web UI  %s\n\nThe ledger's totals follow as they change. Ctrl-C ends it all.\n", temporal.UIURL)

	defer ledger.writeChanges(out)
	for tick := time.Tick(2 * time.Second); ; {
		select {
		case <-tick:
			ledger.writeChanges(out)
		case <-temporal.Done():
			return temporal.Check()
		case <-ctx.Done():
			return nil
		}
	}
}
