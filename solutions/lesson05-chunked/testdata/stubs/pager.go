package chunked

// One chunk at a time keeps one worker busy, and waits for its slowest account
// and for its page.
//
// TODO (step 14): run several chunks at once, and list the next accounts meanwhile.
//
// TODO (step 15): add Rate to BatchInput, and keep to it over all running chunks.
