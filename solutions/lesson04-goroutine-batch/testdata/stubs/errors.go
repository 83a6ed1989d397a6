package pool

// An attempt's error tells Temporal whether to retry, and when. It also tells the
// person on call how far the batch got.
//
// TODO (step 13): write a function that makes that error, and call it from Run.
