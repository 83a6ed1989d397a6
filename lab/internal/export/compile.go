package export

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"golang.org/x/mod/modfile"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
)

// needs are the versions that the course builds an export with.
type needs struct {
	goVersion, sdkVersion string
}

// compile builds the export and its tests in a scratch module, which can import
// the course's libraries but has no import of the course left.
func compile(ctx context.Context, lesson course.Lesson, all packages) (needs, error) {
	const scratchModule = "export.test/export"
	goVersion, err := goVersionOf(lesson.Root)
	if err != nil {
		return needs{}, err
	}
	files, err := all.render(scratchModule)
	if err != nil {
		return needs{}, err
	}
	work := fmt.Sprintf("go %s\nuse .\nuse %q\n", goVersion, lesson.Root)
	if all[0].from == lesson.Name { // the learner may have added a library
		work += fmt.Sprintf("use %q\n", lesson.Dir())
	}
	files["go.work"], files["go.mod"] = []byte(work), fmt.Appendf(nil, "module %s\ngo %s\n", scratchModule, goVersion)

	dir, remove, err := proc.TempDir()
	if err != nil {
		return needs{}, err
	}
	defer remove()
	// On macOS the temporary folder is behind a link, and go.work must be named as go sees it.
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return needs{}, err
	}
	if err := writeFiles(dir, files); err != nil {
		return needs{}, err
	}
	// With -export, go list compiles every package, and links nothing.
	sdkVersion, err := proc.Go{Dir: dir}.With("GOWORK="+filepath.Join(dir, "go.work")).Output(ctx, "list", "-export", "-test", "-deps",
		"-f", `{{if eq .ImportPath "`+sdkModule+`/workflow"}}{{.Module.Version}}{{end}}`, "./...")
	if err != nil {
		return needs{}, fmt.Errorf("nothing was exported, because the code does not compile:\n%s", all.inCourseTerms(err.Error()))
	}
	return needs{goVersion, sdkVersion}, nil
}

func goVersionOf(root string) (string, error) {
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return "", err
	}
	goMod, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		return "", err
	}
	if goMod.Go == nil {
		return "", fmt.Errorf("the go.mod in %s has no go line", root)
	}
	return goMod.Go.Version, nil
}

var (
	packageHeading = regexp.MustCompile(`(?m)^# .*\n`)
	fileOfError    = regexp.MustCompile(`(?m)^\S+\.go:`)
)

// inCourseTerms makes the compiler's errors name the files that the user can edit.
func (all packages) inCourseTerms(errors string) string {
	origins := map[string]string{}
	for _, p := range all {
		for _, f := range p.files {
			origins[path.Join(p.folder, f.name)+":"] = f.from + ":"
		}
	}
	return fileOfError.ReplaceAllStringFunc(packageHeading.ReplaceAllString(errors, ""), func(name string) string {
		return cmp.Or(origins[path.Clean(filepath.ToSlash(name))], name)
	})
}
