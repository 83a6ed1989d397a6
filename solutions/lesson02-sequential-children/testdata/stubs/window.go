package children

// A batch may work on several accounts at once, and an account that waits for a
// person should not keep the others waiting.
//
// TODO (step 15): add Children to BatchInput, and keep that many children at work.
// A child that waits for approval gives up its place.
