package labtest

import "temporallab/lab/todo"

// CheckPrediction ends the step unless the learner's constant equals what was
// measured. The measure and its explanation stay hidden until there is a guess.
func (s *Step) CheckPrediction(constant string, predicted, measured int, explanation string) {
	switch predicted {
	case measured:
	case todo.Guess:
		s.failWithoutEvidence("Your code works. Now predict " + constant + " in predictions.go, and run the step " +
			"again.\n\nThe comment there says how to work it out. A wrong guess is answered with the real number.")
	default:
		s.Failf("You predicted %s = %d, and the real run has %d.\n\n%s", constant, predicted, measured, explanation)
	}
}

// failWithoutEvidence leaves out the timeline, which would give the answer away.
func (s *Step) failWithoutEvidence(failure string) {
	s.mu.Lock()
	s.evidence = nil
	s.mu.Unlock()
	s.Failf("%s", failure)
}
