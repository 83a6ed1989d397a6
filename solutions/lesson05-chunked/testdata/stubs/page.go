package chunked

// What an activity returns is in the history, and so is the same for every attempt
// of the activity that gets it next.
//
// TODO (step 8): write the activity ListPage. Its input has a Cursor and a Size,
// and it returns the page's IDs as a []string. Give ChunkInput the field AccountIDs,
// and let ProcessChunk return a plain bank.Result.
//
// TODO (step 11): a page can be slow, never come, or be wrong.
