package chunked

// This file is a good place for the function that runs one chunk's activities. You add to that
// function in steps 2, 7, 8 and 11.
