package course

import (
	"context"
	"fmt"
	"regexp"

	"golang.org/x/sync/errgroup"

	"temporallab/lab/internal/proc"
)

// CasesMatching returns those of the lessons' cases whose kind/name matches.
func CasesMatching(lessons []Lesson, pattern *regexp.Regexp) ([]Case, error) {
	var matching []Case
	for _, lesson := range lessons {
		cases, err := lesson.Cases()
		if err != nil {
			return nil, fmt.Errorf("lesson %d: %w", lesson.Number, err)
		}
		for _, c := range cases {
			if pattern.MatchString(c.Kind + "/" + c.Name) {
				matching = append(matching, c)
			}
		}
	}
	if len(matching) == 0 {
		return nil, NotFoundf("no answer matches %q", pattern)
	}
	return matching, nil
}

// VerifyOptions adjust Verify.
type VerifyOptions struct {
	Count, Jobs int // runs of each case, and cases at once
	Race        bool
	OnJudged    func(Case) // may be called from several goroutines at once
}

// Verify judges the cases, and returns their outcomes in the same order.
func Verify(ctx context.Context, cases []Case, options VerifyOptions) ([]Outcome, error) {
	// Failed server steps save their histories, and nobody wants those of mistakes.
	scratch, remove, err := proc.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()

	outcomes := make([]Outcome, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(options.Jobs)
	for i, c := range cases {
		c.Race = c.Race || options.Race
		group.Go(func() (err error) {
			if outcomes[i], err = c.Run(ctx, options.Count, TestOptions{Env: []string{"TMPDIR=" + scratch, "TMP=" + scratch}}); err == nil {
				options.OnJudged(c)
			}
			return err
		})
	}
	return outcomes, group.Wait()
}
