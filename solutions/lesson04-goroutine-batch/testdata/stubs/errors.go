package pool

// An attempt's error tells Temporal whether to retry, and when. It also tells the operator how
// much of the batch is done.
//
// TODO (step 13): write a function that makes that error, and call it from Run.
