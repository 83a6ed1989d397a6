package workflowtest_test

import (
	"context"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/workflowtest"
)

// This file is the code under test: a newsletter that goes out in pages.

const pageSize = 10

type Mailer struct {
	Send func(ctx context.Context, reader int) error
}

// Page is the readers from First up to, but not including, End.
type Page struct{ First, End int }

// SendNewsletter sends one page, and continues as new with the rest.
func SendNewsletter(ctx workflow.Context, readers Page) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: time.Hour,
		HeartbeatTimeout:    10 * time.Minute,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 10 * time.Millisecond, MaximumAttempts: 3},
	})
	page := Page{readers.First, min(readers.First+pageSize, readers.End)}
	if err := workflow.ExecuteActivity(ctx, (*Mailer).SendPage, page).Get(ctx, nil); err != nil || page.End == readers.End {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, SendNewsletter, Page{page.End, readers.End})
}

// SendPage heartbeats the next reader, and a retry starts from there.
func (m *Mailer) SendPage(ctx context.Context, page Page) error {
	next := page.First
	if activity.HasHeartbeatDetails(ctx) {
		if err := activity.GetHeartbeatDetails(ctx, &next); err != nil {
			return err
		}
	}
	for ; next < page.End; next++ {
		if err := m.Send(ctx, next); err != nil {
			return err
		}
		activity.RecordHeartbeat(ctx, next+1)
	}
	return nil
}

func newsletterWorker(send func(context.Context, int) error) workflowtest.Worker {
	return workflowtest.Worker{TaskQueue: "newsletter", Register: func(r worker.Registry) {
		r.RegisterWorkflow(SendNewsletter)
		r.RegisterActivity(&Mailer{Send: send})
	}}
}
