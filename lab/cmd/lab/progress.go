package main

import (
	"context"
)

func init() {
	rerun := root.Flags().Bool("rerun", false, "run the tests again, even if nothing has changed")
	root.RunE = withCLI(func(ctx context.Context, c cli, _ []string) error {
		here, _, _ := c.given(nil)
		return c.tracker().Overview(ctx, here, *rerun)
	})
}
