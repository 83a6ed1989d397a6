package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/manifest"
	"temporallab/lab/sim"
)

// Reach says which incidents a batch lesson can meet.
func Reach(lesson course.Lesson) sim.Reach {
	return sim.Reach{Paged: lesson.Input != manifest.List, Parallel: !lesson.Sequential}
}

// IncidentNames lists the incidents that FindIncident knows.
func IncidentNames() (names []string) {
	for _, incident := range sim.Incidents {
		names = append(names, incident.Name)
	}
	return names
}

// FindIncident returns the incident of that name.
func FindIncident(name string) (sim.Incident, error) {
	i := slices.Index(IncidentNames(), name)
	if i < 0 {
		return sim.Incident{}, fmt.Errorf("there is no incident %q. These exist: %s", name, strings.Join(IncidentNames(), ", "))
	}
	return sim.Incidents[i], nil
}

// CheckIncident says why an incident cannot happen to a lesson, if it cannot.
func CheckIncident(lesson course.Lesson, incident sim.Incident) error {
	switch {
	case !lesson.IsBatch():
		return fmt.Errorf("incidents happen to batches, and lesson %d is not one", lesson.Number)
	case Reach(lesson).Meets(incident):
		return nil
	case incident.Paged:
		return fmt.Errorf("%s cannot happen to lesson %d, which gets its accounts in its input and reads no pages", incident.Name, lesson.Number)
	default:
		return fmt.Errorf("%s cannot happen to lesson %d, which takes one account at a time", incident.Name, lesson.Number)
	}
}

// Cost is what incidents added to a run, against the same run without them.
type Cost struct {
	CalmSeconds  float64 `json:"calm_seconds"`
	ExtraSeconds float64 `json:"extra_seconds"`
	ExtraEvents  int     `json:"extra_events"`
	ExtraActions int     `json:"extra_actions"`
}

// RunWithCost is Run. If there are incidents, it first makes the run without them, to find their Cost.
func RunWithCost(ctx context.Context, target *Target, program *Program, options Options) (Report, error) {
	if len(options.Incidents) == 0 {
		return Run(ctx, target, program, options)
	}
	without := options
	without.Incidents, without.Kills, without.Started = nil, nil, nil
	calm, err := Run(ctx, target, program, without)
	if err != nil || !calm.OK {
		return calm, err
	}
	report, err := Run(ctx, target, program, options)
	if report.Problem == "" && report.RightFailure == "" {
		report.Cost = &Cost{calm.Seconds, report.Seconds - calm.Seconds, report.Events - calm.Events, report.Actions - calm.Actions}
	}
	return report, err
}

// spread puts so many kills or deploys at even distances through a batch.
func spread(count, accounts int, graceful bool) (kills []Kill) {
	for i := range count {
		kills = append(kills, Kill{Settled: max(accounts*(i+1)/(count+1), 1), Graceful: graceful})
	}
	return kills
}

// mustSay is what the batch's error must hold, or "" if the batch must not fail.
func (b *batch) mustSay() string {
	for _, incident := range b.Incidents {
		if Reach(b.program.Lesson).MustFail(incident) {
			return incident.ErrorSays
		}
	}
	return ""
}

// extraPatience is how much longer than usual a right answer may stand still.
func (o Options) extraPatience() (extra time.Duration) {
	for _, incident := range o.Incidents {
		extra += 2*time.Minute + 2*incident.Lasts
	}
	if o.RealTimeouts {
		extra += 10 * time.Minute // the core steps' timeouts are that long
	}
	return extra
}
