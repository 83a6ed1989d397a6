package pool

// The loop in Run heartbeats between its other jobs.
