package labtest

import (
	"bytes"
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"
)

// tap is what the kit tells one attempt of an activity in place of the server,
// and what it hears back. testsuite's own heartbeat listener will not do: it sees
// only what is left after throttling.
type tap struct {
	attempt          int32
	heartbeatTimeout time.Duration
	previous         *commonpb.Payloads // the details of the last attempt's last heartbeat
	stopping         <-chan struct{}
	record           func(details *commonpb.Payloads)
	inspect          func(details []any) // may be nil; sees them before they are encoded
}

type tapKey struct{}

func withTap(ctx context.Context, t tap) context.Context { return context.WithValue(ctx, tapKey{}, t) }

func tapOf(ctx context.Context) tap { return ctx.Value(tapKey{}).(tap) }

// tapInterceptor connects an activity to the tap in its context.
type tapInterceptor struct {
	interceptor.WorkerInterceptorBase
}

func (*tapInterceptor) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &tapInbound{interceptor.ActivityInboundInterceptorBase{Next: next}}
}

type tapInbound struct {
	interceptor.ActivityInboundInterceptorBase
}

func (t *tapInbound) Init(next interceptor.ActivityOutboundInterceptor) error {
	return t.Next.Init(&tapOutbound{ActivityOutboundInterceptorBase: interceptor.ActivityOutboundInterceptorBase{Next: next}})
}

type tapOutbound struct {
	interceptor.ActivityOutboundInterceptorBase
	last atomic.Pointer[encodedDetails]
}

type encodedDetails struct {
	json     []byte
	payloads *commonpb.Payloads
}

// encode spares the data converter a repeat: in an hour's outage, a pool records the same details 36,000 times.
func (t *tapOutbound) encode(details []any) *commonpb.Payloads {
	text, err := json.Marshal(details)
	if last := t.last.Load(); err == nil && last != nil && bytes.Equal(text, last.json) {
		return last.payloads
	}
	payloads, err := converter.GetDefaultDataConverter().ToPayloads(details...)
	if err != nil {
		panic(err) // as the SDK does
	}
	t.last.Store(&encodedDetails{text, payloads})
	return payloads
}

func (t *tapOutbound) GetInfo(ctx context.Context) activity.Info {
	info := t.Next.GetInfo(ctx)
	if tap, ok := ctx.Value(tapKey{}).(tap); ok { // a local activity has none
		info.Attempt, info.HeartbeatTimeout = tap.attempt, tap.heartbeatTimeout
	}
	return info
}

func (t *tapOutbound) RecordHeartbeat(ctx context.Context, details ...any) {
	if inspect := tapOf(ctx).inspect; inspect != nil {
		inspect(details)
	}
	payloads := t.encode(details)
	if ctx.Err() == nil { // the SDK cannot be relied on to send any other
		tapOf(ctx).record(payloads)
	}
}

func (*tapOutbound) HasHeartbeatDetails(ctx context.Context) bool { return tapOf(ctx).previous != nil }

func (*tapOutbound) GetHeartbeatDetails(ctx context.Context, details ...any) error {
	if tapOf(ctx).previous == nil {
		return temporal.ErrNoData
	}
	return converter.GetDefaultDataConverter().FromPayloads(tapOf(ctx).previous, details...)
}

func (*tapOutbound) GetWorkerStopChannel(ctx context.Context) <-chan struct{} {
	return tapOf(ctx).stopping
}
