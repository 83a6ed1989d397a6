package chunked

// The baseline of `lab bench window`, which is built into lesson 5's worker. It is the design
// that Temporal's samples give for a large batch: a window of children with one activity each.
// The children outlive the parent's run, so each reports by a signal, and the window never drains.

import (
	"context"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

func registerSlidingWindow(r worker.Registry) {
	r.RegisterWorkflowWithOptions(slidingWindow, workflow.RegisterOptions{Name: "InterestAccrualBatchChunked"})
	r.RegisterWorkflow(oneAccount)
}

type windowInput struct {
	Period, Cursor    string
	Concurrency, Open int
	Totals            bank.Result
}

// slidingWindow starts the children of one page, and continues as new.
func slidingWindow(ctx workflow.Context, in windowInput) (bank.Result, error) {
	var activities *Activities
	var page []string
	ctx = workflow.WithStartToCloseTimeout(ctx, time.Minute)
	if err := workflow.ExecuteActivity(ctx, activities.ListPage, PageInput{Cursor: in.Cursor, Size: DefaultChunkSize}).Get(ctx, &page); err != nil {
		return bank.Result{}, err
	}
	reports := workflow.GetSignalChannel(ctx, "paid")
	countOne := func() {
		var interest bank.Cents
		reports.Receive(ctx, &interest)
		in.Totals.AddCredit(interest)
		in.Open--
	}
	if len(page) == 0 {
		for in.Open > 0 {
			countOne()
		}
		return in.Totals, nil
	}

	var starts []workflow.Future
	for _, id := range page {
		if in.Open == in.Concurrency {
			countOne()
		}
		childCtx := workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
			WorkflowID: bank.CreditKey(in.Period, id), ParentClosePolicy: enumspb.PARENT_CLOSE_POLICY_ABANDON,
		})
		starts = append(starts, workflow.ExecuteChildWorkflow(childCtx, oneAccount, in.Period, id).GetChildWorkflowExecution())
		in.Open, in.Cursor = in.Open+1, id
	}
	for _, start := range starts {
		if err := start.Get(ctx, nil); err != nil {
			return bank.Result{}, err
		}
	}
	for reports.Len() > 0 {
		countOne()
	}
	return bank.Result{}, workflow.NewContinueAsNewError(ctx, "InterestAccrualBatchChunked", in)
}

func oneAccount(ctx workflow.Context, period, id string) error {
	var activities *Activities
	var interest bank.Cents
	ctx = workflow.WithStartToCloseTimeout(ctx, time.Minute)
	if err := workflow.ExecuteActivity(ctx, activities.AccrueOne, period, id).Get(ctx, &interest); err != nil {
		return err
	}
	parent := workflow.GetInfo(ctx).ParentWorkflowExecution.ID
	return workflow.SignalExternalWorkflow(ctx, parent, "", "paid", interest).Get(ctx, nil)
}

// AccrueOne pays one account.
func (a *Activities) AccrueOne(ctx context.Context, period, id string) (bank.Cents, error) {
	return bank.Accrue(ctx, a.Bank, period, id)
}
