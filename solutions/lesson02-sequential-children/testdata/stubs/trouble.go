package children

// If a child keeps failing, its account may be stuck, the bank may be down, or a bug may affect
// every account. The TryWitness activity helps you to find out which is true.
//
// TODO (step 14): record a stuck account as failed. If a bug affects every account, fail the
// batch soon. Keep what you need to remember in BatchInput, so that the next run has it too.
