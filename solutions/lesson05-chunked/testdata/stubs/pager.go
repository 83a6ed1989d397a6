package chunked

// With one chunk at a time, only one worker is busy. The batch also waits for each chunk's
// page, and for its slowest account.
//
// TODO (step 14): run several chunks at once, and list the next accounts meanwhile.
//
// TODO (step 15): add Rate to BatchInput, and keep all running chunks together within that rate.
