package chunked

import "temporallab/lab/todo"

// AccountsBegunTwice is how many accounts begin a second time at the bank, when step 12
// kills a worker. By then three chunks of 10 are done. In the fourth, one account is in
// flight, and a heartbeat that covers the other nine has reached the server.
//
// TODO (step 12): replace the guess with a number, and remove the import.
const AccountsBegunTwice = todo.Guess
