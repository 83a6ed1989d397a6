package sim

import (
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Incident is something that production does to a batch. The bank plays its own
// part. Whoever runs the workers stops and kills them.
type Incident struct {
	Name  string
	Story string // what happens; {time} stands for Lasts

	Deploys int           // graceful stops, spread over the batch
	Kills   int           // likewise
	Lasts   time.Duration // how long the outage or the slow page is, or each throttled call

	// Only a step's simulated workers can play these.
	Queued                             bool // after a kill, no worker takes an activity for as long as the incident Lasts
	SuggestsNewRun                     bool // the server suggests continue-as-new, from Lasts into each run
	KillAtEveryCall, DeployAtEveryCall bool // during the first call of each method for each account

	// Paged is set if only a batch that reads ListAccounts can meet the incident,
	// and Parallel if only one that has several accounts in flight can.
	Paged, Parallel bool

	ErrorSays string // a phrase in the error of a batch that must fail

	plan func(b *Bank, lasts time.Duration)
}

// The incidents. Where one strikes some accounts, the bank's Seed decides which.
var (
	Deploys = Incident{Name: "deploys", Deploys: 5, Story: "Workers are stopped and replaced, five times in one batch."}
	Kill    = Incident{Name: "kill", Kills: 1, Story: "A worker dies in the middle of the batch."}

	Outage = Incident{Name: "outage", Lasts: time.Minute, Story: "The bank is down for {time}.",
		plan: func(b *Bank, lasts time.Duration) { b.When(b.Accounts/3, func() { b.DownFor(lasts) }) }}

	StuckAccount = Incident{Name: "stuck-account", Story: "One account is always unavailable.",
		plan: func(b *Bank, _ time.Duration) { b.Stick(b.victim(0)) }}

	HungCall = Incident{Name: "hung-call", Story: "One call to the bank never answers.",
		plan: func(b *Bank, _ time.Duration) { b.Hang(b.victim(1)) }}

	Throttle = Incident{Name: "throttle", Parallel: true, Lasts: 5 * time.Second,
		Story: "The bank takes 20 calls at once, of {time} each, and refuses the rest.",
		plan:  func(b *Bank, lasts time.Duration) { b.MaxInFlight, b.Latency, b.Spread = 20, lasts, false }}

	PaidThenFrozen = Incident{Name: "paid-then-frozen",
		Story: "Two accounts are paid and then frozen. One reply is lost, and the bank's client panics on the other.",
		plan: func(b *Bank, _ time.Duration) {
			b.FreezeAfterPaying(ReplyLost, b.victim(2))
			b.FreezeAfterPaying(ClientPanics, b.victim(3))
		}}

	Bug = Incident{Name: "bug", ErrorSays: "cannot parse", Story: "The bank's client panics on every account.",
		plan: func(b *Bank, _ time.Duration) { b.PanicAll() }}

	SlowPage = Incident{Name: "slow-page", Paged: true, Lasts: 35 * time.Second, Story: "Every call of ListAccounts takes {time}.",
		plan: func(b *Bank, lasts time.Duration) { b.SlowPages(lasts) }}

	IntegerIDs = Incident{Name: "integer-ids", Kills: 1,
		Story: "The IDs are integers, which the bank lists in their own order: 99 before 500. A worker dies.",
		plan:  func(b *Bank, _ time.Duration) { b.IntegerIDs = true }}

	StillDue = Incident{Name: "still-due", Paged: true, Kills: 1,
		Story: "The bank lists only accounts that are not paid yet. A worker dies.",
		plan:  func(b *Bank, _ time.Duration) { b.StillDue = true }}

	BadBank = Incident{Name: "bad-bank", ErrorSays: "page",
		Story: "Two of the bank's errors are 3 MB long, and each page of ListAccounts repeats an account.",
		plan: func(b *Bank, _ time.Duration) {
			LongErrors.plan(b, 0)
			b.BreakPages(RepeatsCursor)
		}}
)

// Other incidents of the same kinds, for steps and mixtures.
var (
	CreditOutage = Incident{Lasts: 2 * time.Minute, Story: "For {time} the bank answers every call but Credit.",
		plan: func(b *Bank, lasts time.Duration) { b.When(b.victim(0), func() { b.DownFor(lasts, "Credit") }) }}

	StuckAtBothEnds = Incident{Story: "The first three accounts are always unavailable, and so is the last.",
		plan: func(b *Bank, _ time.Duration) { b.Stick(0, 1, 2, b.Accounts-1) }}

	StuckCredits = Incident{Story: "For the first account and the last, Credit is always unavailable.",
		plan: func(b *Bank, _ time.Duration) { b.StickCredit(0, b.Accounts-1) }}

	OnePanics = Incident{Story: "The bank's client panics on one account.",
		plan: func(b *Bank, _ time.Duration) { b.Panic(b.victim(1)) }}

	NewCreditsPanic = Incident{ErrorSays: "cannot parse",
		Story: "After two accounts, the bank's client panics on every new credit. A repeated credit still works.",
		plan: func(b *Bank, _ time.Duration) {
			b.When(2, func() { b.planAll(func(s *script) { s.creditPanics = true }) })
		}}

	LongErrors = Incident{Story: "Two of the bank's errors are 3 MB long.",
		plan: func(b *Bank, _ time.Duration) {
			b.LongErrors(b.victim(4), b.victim(5))
			b.Reject(b.victim(4))
			b.Fail(1, b.victim(5))
		}}

	LongPanic = Incident{Story: "The bank's client panics on one account, with 3 MB of text.",
		plan: func(b *Bank, _ time.Duration) {
			b.Panic(b.victim(0))
			b.LongErrors(b.victim(0))
		}}

	CannotSay = Incident{Story: "An account is paid and then frozen. The reply is lost, and Paid cannot say what happened.",
		plan: func(b *Bank, _ time.Duration) { b.FreezeAfterPaying(RecordLost, b.victim(3)) }}
)

// Incidents lists those that have a name.
var Incidents = []Incident{
	Deploys, Kill, Outage, StuckAccount, HungCall, Throttle, PaidThenFrozen, Bug, SlowPage, IntegerIDs, StillDue, BadBank,
}

// Reach says which incidents a kind of batch can meet.
type Reach struct{ Paged, Parallel bool }

// Meets reports whether the incident can happen to such a batch.
func (r Reach) Meets(i Incident) bool { return (r.Paged || !i.Paged) && (r.Parallel || !i.Parallel) }

// Mixture draws up to four incidents, of random lengths, that such a batch must get through.
func (r Reach) Mixture(random *rand.Rand) []Incident {
	possible := slices.Concat(Incidents, []Incident{CreditOutage, StuckAtBothEnds, StuckCredits, OnePanics, CannotSay})
	possible = slices.DeleteFunc(possible, func(i Incident) bool { return !r.Meets(i) || r.MustFail(i) })
	var mixture []Incident
	for _, n := range random.Perm(len(possible))[:1+random.IntN(4)] {
		scale := 0.2 + 2*random.Float64()
		mixture = append(mixture, possible[n].For(time.Duration(scale*possible[n].Lasts.Seconds())*time.Second))
	}
	return mixture
}

// MustFail reports whether the trouble will not pass, so that such a batch must fail.
func (r Reach) MustFail(i Incident) bool {
	return i.ErrorSays != "" && (r.Paged || i.Name != BadBank.Name) // only a batch that reads pages sees a wrong one
}

// Tell returns the story.
func (i Incident) Tell() string { return strings.ReplaceAll(i.Story, "{time}", i.Lasts.String()) }

// Own returns an incident that is not on the list. The caller scripts the bank.
func Own(story string) Incident { return Incident{Story: story} }

// For returns the incident with another length.
func (i Incident) For(lasts time.Duration) Incident {
	i.Lasts = lasts
	return i
}

// Plan scripts the bank's part of some incidents. Call it before the bank is
// used. It returns how often workers are to be stopped and killed.
func (b *Bank) Plan(incidents ...Incident) (deploys, kills int) {
	for _, i := range incidents {
		if i.plan != nil {
			i.plan(b, i.Lasts)
		}
		deploys, kills = deploys+i.Deploys, kills+i.Kills
	}
	return deploys, kills
}

// victim picks an account. In a bank of 6 or more, each k below 6 gets its own.
func (b *Bank) victim(k int) int {
	first := rand.New(rand.NewPCG(b.Seed, 0)).IntN(b.Accounts)
	return (first + k*max(b.Accounts/6, 1)) % b.Accounts
}
