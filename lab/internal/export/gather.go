package export

import (
	"fmt"
	"slices"
	"strings"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/workspace"
)

// needsCourse is the package that finds the course's folders. Nothing that leads to it works without them.
const needsCourse = "lab/internal/workspace"

// packages are a lesson's own package, and then those that it leads to.
type packages []*pkg

func (all packages) find(importPath string) *pkg {
	if i := slices.IndexFunc(all, func(p *pkg) bool { return p.importPath() == importPath }); i >= 0 {
		return all[i]
	}
	return nil
}

// gather returns what an export holds.
func gather(lesson course.Lesson, top *pkg) (packages, error) {
	top.folder = "."
	read, err := follow(top, lesson.Export.Also, func(from string) (*pkg, error) { return readPackage(lesson.Root, from) })
	if err != nil {
		return nil, err
	}
	if err := read.leaveOut(lesson.Export.LeaveOut); err != nil {
		return nil, err
	}
	// A package that only the code left out imported is not needed either.
	all, err := follow(top, lesson.Export.Also, func(from string) (*pkg, error) { return read.find(workspace.Module + "/" + from), nil })
	if err != nil {
		return nil, err
	}
	taken := map[string]string{}
	for _, p := range all[1:] {
		p.folder = folderFor(p, top)
		if other, clash := taken[p.folder]; clash {
			return nil, fmt.Errorf("%s and %s would both be exported as %s: rename your package, or import only one", other, p.from, p.folder)
		}
		taken[p.folder] = p.from
	}
	return all, nil
}

// follow reads every package of the course that top, or one of the others, imports directly or not.
func follow(top *pkg, others []string, read func(from string) (*pkg, error)) (packages, error) {
	all := packages{top}
	reason := map[*pkg]string{} // the import in top that led to a package
	for _, from := range others {
		p, err := read(from)
		if err != nil {
			return nil, err
		}
		all, reason[p] = append(all, p), "lesson.json names "+from
	}
	for i := 0; i < len(all); i++ {
		for _, f := range all[i].files {
			for _, spec := range f.syntax.Imports {
				path := pathOf(spec)
				if !inCourse(path) || all.find(path) != nil {
					continue
				}
				why := reason[all[i]]
				if i == 0 {
					why = f.from + " imports " + path
				}
				from := strings.TrimPrefix(path, workspace.Module+"/")
				if from == needsCourse {
					return nil, fmt.Errorf("%s, which works only inside the course: use lab/workflowtest instead", why)
				}
				p, err := read(from)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", why, err)
				}
				all, reason[p] = append(all, p), why
			}
		}
	}
	return all, nil
}

// folderFor keeps a package's place below lab or the lesson, so that an internal
// one stays internal. Another lesson is named after its package.
func folderFor(p, top *pkg) string {
	for _, parent := range []string{"lab/", top.from + "/"} {
		if below, found := strings.CutPrefix(p.from, parent); found {
			return below
		}
	}
	return p.name()
}
