package sim

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"slices"
	"sync"

	"temporallab/lab/bank"
	"temporallab/lab/shop"
)

// DefaultPort is where `lab serve` keeps the world, and where a worker looks for it.
const DefaultPort = 7234

// Request is a call to the world from another process. It is exported for net/rpc.
type Request struct {
	ID                        uint64 // for World.Cancel
	Method, Period, AccountID string
	Text                      string // a product, a key, or a failure's reason
	Number                    int64  // a limit, or a balance
	Credit                    *bank.Credit
	Charge                    *shop.Charge
}

// Reply is the answer to a Request. It is exported for net/rpc.
type Reply struct {
	Cents    bank.Cents
	Rate     bank.BasisPoints
	Profile  bank.Profile
	Accounts []bank.Account
	Products []string
	ChargeID string
	Paid     bool
	Panic    string // the caller panics with it
	Error    string
	Cause    int // an index into causes
}

// causes are the errors that keep their identity across the wire. Any other
// arrives as the first.
var causes = []error{bank.ErrUnavailable, bank.ErrRejected, shop.ErrDeclined, shop.ErrAmountChanged, shop.ErrUnavailable}

// Serve offers the world to workers in other processes, so that the ledger
// outlives them. It listens on loopback, on a free port if port is 0, until
// the listener is closed.
func Serve(world World, port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("serve the simulated bank: %w", err)
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serveConn(world, conn)
		}
	}()
	return listener, nil
}

func serveConn(world World, conn net.Conn) {
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	server := rpc.NewServer()
	if err := server.RegisterName("World", &session{ctx: ctx, world: world}); err != nil {
		panic(err) // session's method has the wrong shape
	}
	server.ServeConn(watchedConn{conn, hangUp})
}

// watchedConn reports the end of a connection, so that a dead worker's calls
// stop waiting and no longer count as in flight.
type watchedConn struct {
	net.Conn
	hangUp func()
}

func (c watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		c.hangUp()
	}
	return n, err
}

type session struct {
	ctx   context.Context
	world World
	calls sync.Map // of *cancellable, by Request.ID
}

type cancellable struct {
	ctx    context.Context
	cancel context.CancelFunc
}

// call is made by whichever comes first, since net/rpc may serve a Cancel ahead of its Call.
func (s *session) call(id uint64) *cancellable {
	fresh := new(cancellable)
	fresh.ctx, fresh.cancel = context.WithCancel(s.ctx)
	call, existed := s.calls.LoadOrStore(id, fresh)
	if existed {
		fresh.cancel()
	}
	return call.(*cancellable)
}

// Cancel ends a call that its caller has given up, so that it is no longer in flight.
func (s *session) Cancel(id uint64, _ *bool) error {
	s.call(id).cancel()
	return nil
}

func (s *session) Call(request Request, reply *Reply) error {
	call := s.call(request.ID)
	defer func() {
		call.cancel()
		s.calls.Delete(request.ID)
		if value := recover(); value != nil {
			*reply = Reply{Panic: fmt.Sprint(value)}
		}
	}()
	if err := s.dispatch(call.ctx, request, reply); err != nil {
		cause := slices.IndexFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
		*reply = Reply{Error: err.Error(), Cause: max(cause, 0)}
	}
	return nil
}

func (s *session) dispatch(ctx context.Context, q Request, r *Reply) (err error) {
	b := s.world.Bank
	switch q.Method {
	case "Charge":
		r.ChargeID, err = s.world.Payments.Charge(ctx, *q.Charge)
	case "ListAccounts":
		r.Accounts, err = b.ListAccounts(ctx, q.AccountID, int(q.Number))
	case "InterestDue":
		r.Cents, err = b.InterestDue(ctx, q.Period, q.AccountID)
	case "Credit":
		err = b.Credit(ctx, *q.Credit)
	case "Paid":
		r.Cents, r.Paid, err = b.Paid(ctx, q.Text)
	case "RecordFailure":
		err = b.RecordFailure(ctx, q.Period, bank.Failure{AccountID: q.AccountID, Reason: q.Text})
	case "LoadProfile":
		r.Profile, err = b.LoadProfile(ctx, q.Period, q.AccountID)
	case "Balance":
		r.Cents, err = b.Balance(ctx, q.Period, q.AccountID)
	case "Rate":
		r.Rate, err = b.Rate(ctx, q.Period, q.AccountID)
	case "SendStatement":
		err = b.SendStatement(ctx, q.Period, q.AccountID)
	case "LinkedProducts":
		r.Products, err = b.LinkedProducts(ctx, q.Period, q.AccountID)
	case "ProductBalance":
		r.Cents, err = b.ProductBalance(ctx, q.Period, q.AccountID, q.Text)
	case "BonusRate":
		r.Rate, err = b.BonusRate(ctx, q.Period, q.AccountID, bank.Cents(q.Number))
	case "UpdateLinkedProducts":
		err = b.UpdateLinkedProducts(ctx, q.Period, q.AccountID)
	default:
		err = fmt.Errorf("the simulation has no method %q", q.Method)
	}
	return err
}
