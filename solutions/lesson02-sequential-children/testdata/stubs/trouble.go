package children

// A child that keeps failing may have a stuck account, or a bank that is down, or
// a bug that strikes every account. The TryWitness activity helps to tell which.
//
// TODO (step 14): set a stuck account aside, and fail the batch soon on such a bug.
// Keep what you need to remember in BatchInput, so that the next run has it too.
