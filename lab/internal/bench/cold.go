package bench

import (
	"context"
	"path/filepath"
	"time"

	"temporallab/lab/internal/server"
)

// coldStart follows a newcomer from empty caches to the first verdict, and then
// through the server's first build. The baseline has empty caches of its own.
func (b *Bench) coldStart(ctx context.Context) error {
	c, err := b.newClone("cold")
	if err != nil {
		return err
	}
	caches := func(name string) []string {
		dir := filepath.Join(b.Scratch, name)
		return []string{"GOCACHE=" + filepath.Join(dir, "build"), "GOMODCACHE=" + filepath.Join(dir, "modules"),
			"GOFLAGS=-modcacherw -buildvcs=false"} // or the scratch folder could not be removed
	}
	ourCaches, plainCaches := caches("our-caches"), caches("plain-caches")

	bare, err := timedGo(ctx, c.bare, plainCaches, "ok", "test", "./...")
	if err != nil {
		return err
	}
	ours, err := timedGo(ctx, c.lessons[0].Dir(), ourCaches, firstFailure, "test", "./...")
	if err != nil {
		return err
	}
	b.Report(Row{"Empty caches to the first verdict", ours.Seconds(), bare.Seconds(), "s", 1.2})

	// Downloads are left out of the builds: they measure the network.
	source := filepath.Join(c.root, "lab", "cmd", "devserver")
	for _, env := range []*[]string{&ourCaches, &plainCaches} {
		*env = append(*env, "GOWORK=off")
		if _, err := timedGo(ctx, source, *env, "", "list", "-deps"); err != nil {
			return err
		}
	}
	program := filepath.Join(b.Scratch, "devserver")
	plain, err := timedGo(ctx, source, plainCaches, "", "build", "-o", program+"-plain")
	if err != nil {
		return err
	}
	start := time.Now()
	if err := server.Build(ctx, source, program, ourCaches, func(server.Progress) {}); err != nil {
		return err
	}
	b.Report(Row{"First build of the server", time.Since(start).Seconds(), plain.Seconds(), "s", 0.6})
	return nil
}
