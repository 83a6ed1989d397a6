package pool

// Concurrency limits how many calls are open. Most services also limit how many
// may begin each second, and a fast one reaches that limit with few calls open.
//
// TODO (step 15): add Rate to BatchInput and to Pool, and keep to it.
