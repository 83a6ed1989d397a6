package pool_test

// One slow account must not hold the checkpoint back, and the thousands that
// finish after it must not make it large: heartbeat details are a payload, sent again
// and again. The second half is a property test, with crashes at seeded moments.

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep08_TheCheckpointIsExactAndSmall(t *testing.T) {
	labtest.InMemory(t, "keep the checkpoint exact and small", "checkpoint.go, pool.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 5000, FailRate: 0.1})
		b.Hold(0)
		first := startBatch(step, b, 10)
		step.Advance(2 * time.Second)
		first.Crash()

		const small = 4096
		for _, heartbeat := range first.Heartbeats() {
			if size := len(heartbeat.Details); size > small {
				step.Failf("With account 0 slow and 4,999 done, the checkpoint is %d bytes. It should stay under %d.\n\n"+
					"It grows with the batch, and the server refuses a payload over 2 MiB. Few accounts are in flight "+
					"at any time: list those, and not the finished ones.", size, small)
			}
		}
		second := first.Retry()
		step.Advance(2 * time.Second)
		second.Crash()
		if len(second.Heartbeats()) == 0 {
			step.Failf("The retry ran for 2 seconds, and recorded no heartbeat.\n\nThe server would time it out, and its progress would be lost.")
		}
		if again := b.Audit(period).Repeated; len(again) > 0 {
			step.Failf("Account 0 was slow, and all the others had finished. The retry did %d of them again.\n\n"+
				"A checkpoint that stops at the first unfinished account is safe, but one slow account makes it useless.", len(again))
		}
		b.ReleaseAll()
		third := second.Retry()
		step.Must(third.Wait(nil))
		if again := b.Audit(period).Repeated; len(again) > 0 {
			step.Failf("The retry had only account 0 to do, and crashed too. The third attempt did %d finished accounts "+
				"again.\n\nStarting an old account again must not make the checkpoint forget the later ones.", len(again))
		}
		finish(step, b, third)
		checkUnreadable(step)
		checkHeartbeatIsACopy(step)

		b = step.NewBank(sim.Config{Accounts: 6, Latency: time.Second})
		input := inputFor(b, 2)
		input.Accounts = append(input.Accounts, b.Account(5), b.Account(0))
		var result bank.Result
		if step.Must(step.StartActivity(sim.World{Bank: b}, activityName, input).Wait(&result)); result.Total() > b.Accounts {
			step.Failf("The input names two accounts twice, and the result counts %d accounts of %d.\n\nThe bank pays each once, "+
				"so the totals are wrong. Drop repeated IDs before you start.", result.Total(), b.Accounts)
		}
		step.CheckLedger(b, period, result)

		for seed := range uint64(20) {
			crashAtRandom(step, seed)
		}
	})
}

// checkHeartbeatIsACopy lets accounts finish while their heartbeat is being encoded.
func checkHeartbeatIsACopy(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 8})
	b.Hold(0, 2, 4, 6)
	attempt := startBatch(step, b, 8)
	for _, n := range []int{4, 0, 2} {
		attempt.DuringNextHeartbeat(func() { b.Release(n) })
		step.Advance(2 * time.Second)
	}
	b.ReleaseAll()
	finish(step, b, attempt)
}

// checkUnreadable gives a retry a checkpoint of which only the Result can be read, as after a release that changed the rest.
func checkUnreadable(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 10})
	b.Hold(5)
	first := startBatch(step, b, 1)
	step.Advance(2 * time.Second)
	first.Crash()
	b.ReleaseAll()
	var fields map[string]json.RawMessage
	if heartbeats := first.Heartbeats(); json.Unmarshal([]byte(heartbeats[len(heartbeats)-1].Details), &fields) != nil {
		return // this design's checkpoint is no struct
	}
	for name, value := range fields {
		if name != "Result" {
			fields[name] = json.RawMessage("[[" + string(value) + "]]")
		}
	}
	retry := step.NewActivityEnv()
	retry.RegisterActivity(&pool.Activities{Bank: b})
	retry.SetHeartbeatDetails(fields)
	var result bank.Result
	if value, err := retry.ExecuteActivity(activityName, inputFor(b, 1)); err == nil && value.Get(&result) == nil && result.Total() != b.Accounts {
		step.Failf("A checkpoint could be read only in part, and the retry counted %d accounts of %d.\n\nIf GetHeartbeatDetails "+
			"fails, return its error, or start with an empty checkpoint.", result.Total(), b.Accounts)
	}
}

// crashAtRandom shuffles the accounts, varies their latencies, and crashes up to
// four attempts in a row. Whatever happens, the ledger must come out right.
func crashAtRandom(step *labtest.Step, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	b := step.NewBank(sim.Config{Accounts: 100, Seed: seed, Latency: time.Second, Spread: true, FailRate: 0.1})
	input := inputFor(b, 1+random.IntN(12))
	random.Shuffle(len(input.Accounts), func(i, j int) {
		input.Accounts[i], input.Accounts[j] = input.Accounts[j], input.Accounts[i]
	})

	attempt := step.StartActivity(sim.World{Bank: b}, activityName, input)
	for range 4 {
		step.Advance(time.Duration(random.IntN(4000)) * time.Millisecond)
		if attempt.Ended() {
			break
		}
		attempt.Crash()
		attempt = attempt.Retry()
	}
	step.Must(attempt.Wait(nil))
	if lost := b.Audit(period).Lost; len(lost) > 0 {
		step.Failf("With the accounts in no order and several crashes in a row, the batch lost %s.\n\nA checkpoint "+
			"that compares IDs needs the accounts sorted. And a retry's own heartbeats must keep all that the "+
			"checkpoint before them said.", sim.Accounts(lost))
	}
	finish(step, b, attempt)
}
