package pool

// Concurrency limits how many calls are in flight. Most services also limit how many
// may begin each second, and a fast service reaches that limit with few calls in flight.
//
// TODO (step 15): add Rate to BatchInput and to Pool, and stay within that rate.
