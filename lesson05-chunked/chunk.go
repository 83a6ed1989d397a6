package chunked

// The function that runs one chunk's activities grows with steps 2, 7, 8 and 11.
// This file is a good place for it.
