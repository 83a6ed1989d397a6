package labtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/stepreport"
	"temporallab/lab/internal/workspace"
)

// CheckDeterminism is a whole step: it runs Temporal's workflowcheck over the
// lesson's package, which finds what no run is sure to show.
func CheckDeterminism(t *testing.T, title string) {
	runStep(t, stepreport.Static, title, "workflow.go", func(s *Step) {
		s.waitingForKit.Store(true) // its first run builds it
		findings, err := workflowcheckOnce()
		if err != nil {
			s.blameMachine("workflowcheck could not run, and "+explain.NotToBlame+" for this:\n\n%s\n\n"+
				"Run `go tool lab setup`, which needs the Go module proxy once.", explain.Plainly(err.Error()))
			return
		}
		if len(findings) > 0 {
			const shown = 3
			s.Failf("workflowcheck found workflow code that can act differently on replay:\n\n%s\n\n"+
				"Tests pass with it, and then a production workflow is stuck after a worker's restart. Use "+
				"workflow.Now, workflow.Sleep, workflow.Go, workflow.SideEffect and workflow.GetLogger, and sort "+
				"a map's keys with workflow.DeterministicKeys. Put a setting in the workflow's input, or read it in an activity.", strings.Join(findings[:min(len(findings), shown)], "\n"))
		}
	})
}

var workflowcheckOnce = sync.OnceValues(workflowcheck)

// prepareLastStep starts workflowcheck on another core, once a lesson is nearly solved.
func prepareLastStep(passed int) {
	const stepsAhead = 6
	if passed == len(description.StepTests)-stepsAhead {
		go func() { _, _ = workflowcheckOnce() }() // the last step reads the result
	}
}

func workflowcheck() ([]string, error) {
	root, err := workspace.Root()
	if err != nil {
		return nil, err
	}
	ctx, env := context.Background(), []string{"GOFLAGS="} // no -race or -cover meant for the tests
	// As a vet tool it reuses Go's cache, and takes a tenth of the time.
	tool, err := proc.Go{Dir: root, Env: env}.Output(ctx, "tool", "-n", "workflowcheck")
	if err != nil {
		return nil, err
	}
	config, err := configPath(root)
	if err != nil {
		return nil, err
	}
	report, err := proc.Go{Env: env}.Output(ctx, "vet", "-json", "-vettool="+tool,
		"-config="+config, "-show-pos", "-single-line", ".")
	if err != nil {
		return nil, err
	}

	var findings []string
	for decoder := json.NewDecoder(strings.NewReader(report)); ; {
		var packages map[string]map[string][]struct{ Posn, Message string }
		if err := decoder.Decode(&packages); errors.Is(err, io.EOF) {
			slices.Sort(findings)
			return slices.Compact(findings), nil
		} else if err != nil {
			return nil, fmt.Errorf("read workflowcheck's report: %w", err)
		}
		for _, analyzers := range packages {
			for _, finding := range analyzers["workflowcheck"] {
				if !strings.Contains(finding.Posn, "_test.go:") {
					findings = append(findings, describeFinding(finding.Message))
				}
			}
		}
	}
}

// configPath spells the path of the rules in a way that depends on their content. go vet keeps
// its results for as long as its flags are the same, so it would not notice a new rule.
func configPath(root string) (string, error) {
	const name = "workflowcheck.yaml"
	text, err := os.ReadFile(filepath.Join(root, name))
	bits := fmt.Sprintf("%b", uint16(crc32.ChecksumIEEE(text)))
	return root + strings.NewReplacer("0", "/.", "1", "/./").Replace(bits) + "/" + name, err
}

// ownReason matches a link in a finding's chain of calls that is in the lesson's
// own files, whose positions have no folder.
var ownReason = regexp.MustCompile(`reason: ([^>]+?) at ([^/\\: ]+\.go:\d+)`)

// describeFinding keeps the last such link, which is the line to change.
func describeFinding(message string) string {
	links := ownReason.FindAllStringSubmatch(message, -1)
	if links == nil {
		return "  " + explain.Clip(message, width)
	}
	last := links[len(links)-1]
	return "  " + last[2] + " " + strings.Replace(last[1], "non-deterministic function ", "", 1)
}
