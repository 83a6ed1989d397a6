package labtest

import "runtime"

// holdLargeStack never returns. It makes new goroutines start with larger stacks, since Go
// gives them the average size. testsuite runs each activity on a new goroutine, and a
// drill runs thousands: growing their stacks would take a fifth of its time.
func holdLargeStack() {
	const frames = 16 // of 64 KiB each, which is small enough to stay off the heap
	descend(frames)
}

func descend(frames int) {
	var room [64 << 10]byte
	if frames == 0 {
		select {}
	}
	descend(frames - 1)
	runtime.KeepAlive(&room)
}
