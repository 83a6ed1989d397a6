package chunked

// An activity's result is in the history. So if you pass that result to a second activity,
// every attempt of the second activity gets the same value.
//
// TODO (step 8): write the activity ListPage. Its input has a Cursor and a Size,
// and it returns the page's IDs as a []string. Give ChunkInput the field AccountIDs,
// and let ProcessChunk return a plain bank.Result.
//
// TODO (step 11): a page can be slow, never arrive, or be wrong.
