package children

// A batch may work on several accounts at once, and an account that waits for a
// person should not keep the others waiting.
//
// TODO (step 15): add Children to BatchInput, and keep that many children working. A child that
// waits for approval does not count as one of them.
