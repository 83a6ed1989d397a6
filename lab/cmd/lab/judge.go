package main

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/stepreport"
	"temporallab/lab/internal/testjudge"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:    "judge REQUEST",
		Short:  "Judge a learner's test, for the step that asks",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			var request stepreport.Request
			if err := json.Unmarshal([]byte(args[0]), &request); err != nil {
				return usageError{err}
			}
			lesson, err := c.named(request.Lesson)
			if err != nil {
				return err
			}
			judgement, err := testjudge.Judge(ctx, lesson, request)
			if err != nil {
				return err
			}
			return writeJSON(c.out, judgement)
		}),
	})
}
