package sim

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"temporallab/lab/bank"
)

// MaxAccounts is the most accounts that a Bank holds: their IDs have 7 digits.
const MaxAccounts = 10_000_000

// Config describes a bank. Everything about an account follows from Seed and
// the account's number, so no list of accounts is ever kept.
type Config struct {
	Accounts int
	Seed     uint64

	// Latency is how long one account takes. With Spread it is the mean: most
	// accounts are near it, and one in fifty takes five times as long.
	Latency time.Duration
	Spread  bool

	// FailRate is the share of accounts that the bank rejects, from 0 to 1.
	FailRate float64

	// MaxInFlight, if set, is how many accounts the bank works on at once. It
	// answers a call beyond that with bank.ErrUnavailable, as a throttle does.
	MaxInFlight int

	// MaxRate, if set, is how many accounts the bank begins each second. It saves up
	// about one second's worth, and answers a call beyond that with bank.ErrUnavailable.
	MaxRate float64

	// IntegerIDs makes the IDs "0", "1" and so on, as an integer column would. The
	// bank lists "99" before "500", although Go compares them the other way round.
	IntegerIDs bool

	// StillDue leaves an account out of ListAccounts once it has been paid.
	StillDue bool
}

// ID returns the ID of account n.
func ID(n int) string { return fmt.Sprintf("acct-%07d", n) }

// Number returns the number of the account with this ID, which may be one of the
// IntegerIDs. It returns -1 for any other string.
func Number(id string) int {
	digits, prefixed := strings.CutPrefix(id, "acct-")
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || (prefixed && len(digits) != 7) {
		return -1
	}
	return int(n)
}

func (c Config) id(n int) string {
	if c.IntegerIDs {
		return strconv.Itoa(n)
	}
	return ID(n)
}

// Account returns account n. As JSON it takes about 115 bytes. Only its ID is its
// own: two accounts share each user, and six share each group.
func (c Config) Account(n int) bank.Account {
	user := c.random(n / 2)
	a, b := user.Uint64(), user.Uint64()
	return bank.Account{
		ID:             c.id(n),
		UserID:         fmt.Sprintf("%08x-%04x-%04x-%04x-%012x", a>>32, uint16(a>>16), uint16(a), b>>48, b<<16>>16),
		AccountGroupID: fmt.Sprintf("group-%019d", c.random(n/6).Uint64()>>1),
	}
}

// isEmpty is true for accounts 9, 29, 49 and so on. They earn 0 cents, and are credited with that.
func isEmpty(n int) bool { return n%20 == 9 }

// LinkedProducts is how many linked products account n has. Every fourth
// account has some: account 3 has one, 7 two, 11 three, 15 four, 19 one again.
func LinkedProducts(n int) int {
	if n%4 != 3 {
		return 0
	}
	return n/4%4 + 1
}

// Operations is how many operations account n takes in lesson 2.
func Operations(n int) int {
	if products := LinkedProducts(n); products > 0 {
		return 9 + products
	}
	return 6
}

// traits are an account's hidden facts.
type traits struct {
	balance  bank.Cents
	rate     bank.BasisPoints
	products []bank.Cents
	latency  time.Duration
	frozen   bool
}

func (c Config) random(n int) *rand.Rand {
	return rand.New(rand.NewPCG(c.Seed+1, uint64(n)*0x9e3779b97f4a7c15))
}

func (c Config) traits(n int) traits {
	r := c.random(n)
	t := traits{
		balance: bank.Cents(10_000 + r.IntN(5_000_000)),
		rate:    bank.BasisPoints(100 + r.IntN(300)),
		frozen:  r.Float64() < c.FailRate,
		latency: c.Latency,
	}
	if isEmpty(n) {
		t.balance = 0
	}
	for range LinkedProducts(n) {
		t.products = append(t.products, bank.Cents(100_000+r.IntN(2_000_000)))
	}
	if c.Spread {
		// The ordinary accounts are a little quicker, so that the mean holds.
		const slowShare, slowFactor = 0.02, 5.0
		factor := (0.5 + r.Float64()) * (1 - slowShare*slowFactor) / (1 - slowShare)
		if r.Float64() < slowShare {
			factor = slowFactor
		}
		t.latency = time.Duration(float64(c.Latency) * factor)
	}
	return t
}

func bonusRate(linkedBalance bank.Cents) bank.BasisPoints {
	return bank.BasisPoints(linkedBalance / 50_000)
}

func (t traits) interest() bank.Cents {
	var linkedBalance bank.Cents
	for _, balance := range t.products {
		linkedBalance += balance
	}
	return bank.MonthlyInterest(t.balance, t.rate+bonusRate(linkedBalance))
}

// Interest is the right interest for account n.
func (c Config) Interest(n int) bank.Cents { return c.traits(n).interest() }
