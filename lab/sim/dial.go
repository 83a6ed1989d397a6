package sim

import (
	"context"
	"fmt"
	"net/rpc"
	"sync/atomic"

	"temporallab/lab/bank"
	"temporallab/lab/shop"
)

// Dial returns the world that another process offers with Serve. The
// connection lasts as long as this process.
func Dial(address string) (World, error) {
	client, err := rpc.Dial("tcp", address)
	if err != nil {
		return World{}, fmt.Errorf("reach the simulated bank: %w", err)
	}
	return World{Bank: remote{client}, Payments: remote{client}}, nil
}

type remote struct{ client *rpc.Client }

var lastCallID atomic.Uint64

type remoteError struct {
	text  string
	cause error
}

func (e remoteError) Error() string { return e.text }
func (e remoteError) Unwrap() error { return e.cause }

func (r remote) call(ctx context.Context, request Request) (Reply, error) {
	if err := ctx.Err(); err != nil {
		return Reply{}, err
	}
	request.ID = lastCallID.Add(1)
	reply := new(Reply)
	select {
	case <-ctx.Done():
		r.client.Go("World.Cancel", request.ID, new(bool), make(chan *rpc.Call, 1))
		return Reply{}, ctx.Err()
	case call := <-r.client.Go("World.Call", request, reply, make(chan *rpc.Call, 1)).Done:
		if call.Error != nil {
			return Reply{}, fmt.Errorf("%w: %w", bank.ErrUnavailable, call.Error)
		}
	}
	if reply.Panic != "" {
		panic(reply.Panic)
	}
	if reply.Error != "" {
		return Reply{}, remoteError{reply.Error, causes[reply.Cause]}
	}
	return *reply, nil
}

func (r remote) Charge(ctx context.Context, charge shop.Charge) (string, error) {
	reply, err := r.call(ctx, Request{Method: "Charge", Charge: &charge})
	return reply.ChargeID, err
}

func (r remote) ListAccounts(ctx context.Context, afterID string, limit int) ([]bank.Account, error) {
	reply, err := r.call(ctx, Request{Method: "ListAccounts", AccountID: afterID, Number: int64(limit)})
	return reply.Accounts, err
}

func (r remote) InterestDue(ctx context.Context, period, accountID string) (bank.Cents, error) {
	reply, err := r.call(ctx, Request{Method: "InterestDue", Period: period, AccountID: accountID})
	return reply.Cents, err
}

func (r remote) Credit(ctx context.Context, credit bank.Credit) error {
	_, err := r.call(ctx, Request{Method: "Credit", Credit: &credit})
	return err
}

func (r remote) Paid(ctx context.Context, idempotencyKey string) (bank.Cents, bool, error) {
	reply, err := r.call(ctx, Request{Method: "Paid", Text: idempotencyKey})
	return reply.Cents, reply.Paid, err
}

func (r remote) RecordFailure(ctx context.Context, period string, failure bank.Failure) error {
	_, err := r.call(ctx, Request{Method: "RecordFailure", Period: period, AccountID: failure.AccountID, Text: failure.Reason})
	return err
}

func (r remote) LoadProfile(ctx context.Context, period, accountID string) (bank.Profile, error) {
	reply, err := r.call(ctx, Request{Method: "LoadProfile", Period: period, AccountID: accountID})
	return reply.Profile, err
}

func (r remote) Balance(ctx context.Context, period, accountID string) (bank.Cents, error) {
	reply, err := r.call(ctx, Request{Method: "Balance", Period: period, AccountID: accountID})
	return reply.Cents, err
}

func (r remote) Rate(ctx context.Context, period, accountID string) (bank.BasisPoints, error) {
	reply, err := r.call(ctx, Request{Method: "Rate", Period: period, AccountID: accountID})
	return reply.Rate, err
}

func (r remote) SendStatement(ctx context.Context, period, accountID string) error {
	_, err := r.call(ctx, Request{Method: "SendStatement", Period: period, AccountID: accountID})
	return err
}

func (r remote) LinkedProducts(ctx context.Context, period, accountID string) ([]string, error) {
	reply, err := r.call(ctx, Request{Method: "LinkedProducts", Period: period, AccountID: accountID})
	return reply.Products, err
}

func (r remote) ProductBalance(ctx context.Context, period, accountID, product string) (bank.Cents, error) {
	reply, err := r.call(ctx, Request{Method: "ProductBalance", Period: period, AccountID: accountID, Text: product})
	return reply.Cents, err
}

func (r remote) BonusRate(ctx context.Context, period, accountID string, linkedBalance bank.Cents) (bank.BasisPoints, error) {
	reply, err := r.call(ctx, Request{Method: "BonusRate", Period: period, AccountID: accountID, Number: int64(linkedBalance)})
	return reply.Rate, err
}

func (r remote) UpdateLinkedProducts(ctx context.Context, period, accountID string) error {
	_, err := r.call(ctx, Request{Method: "UpdateLinkedProducts", Period: period, AccountID: accountID})
	return err
}
