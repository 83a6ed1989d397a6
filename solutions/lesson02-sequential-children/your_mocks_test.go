package children_test

import (
	"errors"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
	children "temporallab/solutions/lesson02-sequential-children"
)

// newMockEnv registers the real code. What a test does not mock runs against the simulated bank.
func newMockEnv(b *sim.Bank) *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(slog.New(slog.DiscardHandler))
	env := suite.NewTestWorkflowEnvironment()
	children.Register(env, b)
	return env
}

func TestTheBonusCountsEveryLinkedProduct(t *testing.T) {
	account := children.AccountInput{Period: "2027-01", AccountID: sim.ID(0)}
	env := newMockEnv(sim.NewBank(sim.Config{Accounts: 1}))
	env.OnActivity("LoadProfile", mock.Anything, account).Return(bank.Profile{HasLinkedProducts: true}, nil)
	env.OnActivity("LinkedProducts", mock.Anything, account).Return([]string{"savings", "pension"}, nil)
	env.OnActivity("ProductBalance", mock.Anything, mock.Anything).Return(bank.Cents(700), nil)
	var asked children.BonusInput
	env.OnActivity("BonusRate", mock.Anything, mock.Anything).
		Run(func(args mock.Arguments) { asked = args[1].(children.BonusInput) }).
		Return(bank.BasisPoints(10), nil)

	env.ExecuteWorkflow(children.InterestAccrualAccount, account)

	require.NoError(t, env.GetWorkflowError())
	require.Equal(t, bank.Cents(1400), asked.LinkedBalance)
}

func TestAnAccountWithNoStatementDoesNotComplete(t *testing.T) {
	env := newMockEnv(sim.NewBank(sim.Config{Accounts: 1}))
	env.OnActivity("SendStatement", mock.Anything, mock.Anything).Return(errors.New("the mail is down"))

	env.ExecuteWorkflow(children.InterestAccrualAccount, children.AccountInput{Period: "2027-01", AccountID: sim.ID(0)})

	require.ErrorContains(t, env.GetWorkflowError(), "the mail is down")
}

func TestTheBatchAddsUpItsChildren(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 3})
	env := newMockEnv(b)
	env.OnWorkflow(children.InterestAccrualAccount, mock.Anything, mock.Anything).Return(bank.Cents(250), nil)

	env.ExecuteWorkflow(children.InterestAccrualBatch, children.BatchInput{Period: "2027-01", Accounts: b.All()})

	var result bank.Result
	require.NoError(t, env.GetWorkflowResult(&result))
	require.Equal(t, bank.Result{Credited: 3, Interest: 750}, result)
}
