package export

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/workspace"
)

// This only reads the real solutions. .ci/export builds them, and runs their tests.
func TestEachSolutionLeavesTheCourseBehind(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	for _, lesson := range lessons {
		t.Run(lesson.Name, func(t *testing.T) {
			top, _, err := readSolution(lesson)
			require.NoError(t, err)
			all, err := gather(lesson, top)
			require.NoError(t, err)
			files, err := all.render("example.com/work")
			require.NoError(t, err)

			require.NotEmpty(t, lesson.Export.Replace)
			for name, text := range files {
				assert.NotRegexp(t, `predictions|decision|twin|step\d|solution_test|your_`, name)
				assert.NotContains(t, string(text), workspace.Module, name)
			}
			for folder, list := range lesson.Export.LeaveOut {
				folder = strings.Replace(folder, ".", top.from, 1)
				whole, err := readPackage(lesson.Root, folder)
				require.NoError(t, err)
				for _, name := range list {
					assert.Contains(t, contents(whole), name, "lesson.json names something that %s does not have", folder)
					assert.NotContains(t, contents(all.find(whole.importPath())), name, "the export still uses it")
				}
			}
		})
	}
}

// contents are a package's files and top-level names.
func contents(p *pkg) (names []string) {
	if p == nil {
		return nil
	}
	for _, f := range p.files {
		names = append(names, f.name)
		for _, decl := range f.syntax.Decls {
			names = slices.Concat(names, namesOf(decl))
		}
	}
	return names
}

func TestTheDocsNameTheMinimumSDK(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "..", "docs", "production.md"))
	require.NoError(t, err)
	require.Contains(t, string(page), MinimumSDK)
}
