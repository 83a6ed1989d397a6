package parallel

// A refused call cannot say whether the bank is busy or down. A busy bank should
// be asked again in a second, and one that is down in a minute.
//
// TODO (step 12): keep something in Activities that tells the two apart.
