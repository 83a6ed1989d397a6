package chunked

// The function that runs one chunk's activities grows with steps 2, 6, 7 and 10.
// This file is a good place for it.
