package parallel

// One refused call does not show whether the bank is busy or down. If the bank is busy, try
// again after a second. If it is down, try again after a minute.
//
// TODO (step 12): keep something in Activities that shows whether the bank is busy or down.
