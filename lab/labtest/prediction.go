package labtest

import "temporallab/lab/todo"

// HideHistory keeps the timeline out of the step's failure, where it would give
// a prediction away. A wrong prediction shows it again.
func (s *Step) HideHistory() { s.historyHidden.Store(true) }

// CheckPrediction ends the step unless the learner's constant equals what was
// measured. The measure and its explanation stay hidden until there is a guess.
func (s *Step) CheckPrediction(constant string, predicted, measured int, explanation string) {
	if predicted == measured {
		return
	}
	s.historyHidden.Store(predicted == todo.Guess)
	if predicted == todo.Guess {
		s.Failf("The code works. Now predict %s, and run the step again.\n\n"+
			"The comment there, and this step's section of README.md, have what you need. A wrong guess is answered with the real number.", constant)
	}
	s.Failf("You predicted %s = %d, and the server says %d.\n\n%s", constant, predicted, measured, explanation)
}

// CheckEvents ends the step if a history is over the course's own budget. Call it before
// CheckPrediction, so that no prediction can make an expensive design pass.
func (s *Step) CheckEvents(what string, events, budget int) {
	if events > budget {
		s.historyHidden.Store(false)
		s.Failf("%s has %d events, which is over its budget.\n\nEvery timer, marker and extra activity costs events and "+
			"time in every run. Find it in the history, and remove it. Changing the prediction does not help.", what, events)
	}
}
