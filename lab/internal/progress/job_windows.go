package progress

// stopJob does nothing, because Windows has no job control.
func stopJob() {}
