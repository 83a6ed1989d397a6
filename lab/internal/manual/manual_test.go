// Package manual_test keeps the project's Markdown true to the tree.
package manual_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```.*?^```$")
	link      = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

const root = "../../.."

func read(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// pages are the project's own, without any notes that a learner keeps beside them.
func pages(t *testing.T) []string {
	var all []string
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "docs/*.md", "lesson*/README.md", "lesson*/HINTS.md", "solutions/*/README.md"} {
		names, err := fs.Glob(os.DirFS(root), pattern)
		require.NoError(t, err)
		require.NotEmpty(t, names, pattern)
		for _, name := range names {
			all = append(all, filepath.Join(root, name))
		}
	}
	return all
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := match[1], match[2]
			if strings.HasPrefix(target, "https://") {
				continue
			}
			path := page
			if target != "" {
				path = filepath.Join(filepath.Dir(page), target)
			}
			if _, err := os.Stat(path); assert.NoError(t, err, "a link in %s", page) && anchor != "" {
				assert.Contains(t, anchors(read(t, path)), anchor, "a link in %s to %s", page, path)
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(text string) []string {
	var slugs []string
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return slugs
}

func TestReadmeHintsAndTestsHaveTheSameSteps(t *testing.T) {
	readmeStep := regexp.MustCompile(`(?m)^### (Step \d+: .*)$`)
	testStep := regexp.MustCompile(`func TestStep0?(\d+)_\w+\(t \*testing\.T\) \{\n\s*labtest\.\w+\(t,\s*"([^"]+)"`)
	lessons, err := course.Lessons()
	require.NoError(t, err)
	for _, lesson := range lessons {
		var inReadme, inHints, inTests []string
		for _, match := range readmeStep.FindAllStringSubmatch(read(t, lesson.Dir(), "README.md"), -1) {
			inReadme = append(inReadme, match[1])
		}
		hints, err := lesson.Hints()
		require.NoError(t, err)
		for _, step := range hints {
			inHints = append(inHints, fmt.Sprintf("Step %d: %s", step.Number, step.Title))
		}
		files, err := lesson.StepFiles()
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			for _, match := range testStep.FindAllStringSubmatch(read(t, lesson.Dir(), file), -1) {
				inTests = append(inTests, fmt.Sprintf("Step %s: %s", match[1], match[2]))
			}
		}
		assert.Len(t, inTests, len(files), "%s: one step in each file", lesson.Name)
		assert.Equal(t, inTests, inReadme, "%s: tests and README", lesson.Name)
		assert.Equal(t, inTests, inHints, "%s: tests and hints", lesson.Name)
	}
}

func TestEveryStepHasAMistakeAndEveryLessonTwoAlternatives(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	for _, lesson := range lessons {
		cases, err := lesson.Cases() // fails if a mistake no longer applies to the solution
		require.NoError(t, err)
		caught, alternatives := map[int]bool{}, 0
		for _, c := range cases {
			caught[c.FailsAt] = caught[c.FailsAt] || c.Kind == "mistake"
			if c.Kind == "alternative" {
				alternatives++
			}
		}
		files, err := lesson.StepFiles()
		require.NoError(t, err)
		for i, file := range files {
			assert.True(t, caught[i+1], "%s: no mistake fails at %s", lesson.Name, file)
		}
		assert.GreaterOrEqual(t, alternatives, 2, lesson.Name)
	}
}

func TestEveryRecipeIsQuotedFromATest(t *testing.T) {
	var tests string
	for _, name := range []string{"recipes_test.go", "example_test.go", "newsletter_test.go"} {
		tests += prose.OneLine(read(t, root, "lab", "workflowtest", name))
	}
	blocks := regexp.MustCompile("(?ms)^```go\n(.*?)^```$").FindAllStringSubmatch(read(t, root, "docs", "testing.md"), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.True(t, strings.Contains(tests, prose.OneLine(block[1])), "no test has this:\n%s", block[1])
	}
}
