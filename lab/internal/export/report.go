package export

import (
	"fmt"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/workspace"
)

const (
	sdkModule = "go.temporal.io/sdk"

	// MinimumSDK is the oldest Temporal SDK for an export. In older ones, a single
	// heartbeat call that times out cancels the activity.
	MinimumSDK = "v1.51.0"
)

// Report tells the user what was exported, and what to do next.
type Report struct {
	Dir        string
	ModuleDir  string
	ImportPath string
	Package    string   // its name, which need not be its folder's
	Folders    []string // the packages that came along
	Tests      []string // files
	Notes      []string
	GoVersion  string
	SDKVersion string   // that the course is tested with
	Upgrades   []string // for go get: what the user's module has in too old a version
	Replace    []string
}

func newReport(lesson course.Lesson, to target, all packages, needs needs, notes []string) Report {
	r := Report{
		Dir: to.dir, ModuleDir: to.moduleDir, ImportPath: to.importPath, Package: all[0].name(), Notes: notes,
		GoVersion: needs.goVersion, SDKVersion: needs.sdkVersion, Upgrades: upgrades(to, needs), Replace: lesson.Export.Replace,
	}
	for _, p := range all[1:] {
		r.Folders = append(r.Folders, p.folder)
	}
	slices.Sort(r.Folders)
	for _, f := range all[0].files {
		if f.isTest() {
			r.Tests = append(r.Tests, f.name)
		}
		for _, spec := range f.syntax.Imports {
			if pathOf(spec) == workspace.Module+"/lab/todo" {
				r.Notes = append(r.Notes, f.name+" still uses the package todo, so a part of it is not written yet.")
			}
		}
	}
	return r
}

// upgrades are needed because go mod tidy adds what is missing, but never raises a version.
func upgrades(to target, needs needs) (upgrades []string) {
	if to.goMod.Go == nil || version.Compare(version.Lang("go"+to.goMod.Go.Version), version.Lang("go"+needs.goVersion)) < 0 {
		upgrades = append(upgrades, "go@"+needs.goVersion)
	}
	for _, required := range to.goMod.Require {
		// The SDK itself requires recent enough versions of the other libraries.
		if required.Mod.Path == sdkModule && semver.Compare(required.Mod.Version, MinimumSDK) < 0 {
			upgrades = append(upgrades, sdkModule+"@"+needs.sdkVersion)
		}
	}
	return upgrades
}

// String is the report as lab prints it.
func (r Report) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Exported the package %s to %s\n\n", r.Package, prose.Escape(r.Dir))
	out.WriteString(item("  Import   ", r.ImportPath))
	out.WriteString(item("  Tests    ", strings.Join(r.Tests, ", ")))
	out.WriteString(item("  With it  ", strings.Join(r.Folders, ", ")))
	for _, note := range r.Notes {
		out.WriteString("\n" + prose.Paragraph(prose.Escape(note)))
	}
	out.WriteString("\n" + prose.Paragraph(fmt.Sprintf(
		"It needs Go %s and %s %s or later, and is tested with %s. Its tests need the temporal CLI on your PATH. In the folder of your go.mod, run:",
		r.GoVersion, sdkModule, MinimumSDK, r.SDKVersion)) + "\n")
	if len(r.Upgrades) > 0 {
		fmt.Fprintf(&out, "  go get %s\n", strings.Join(r.Upgrades, " "))
	}
	out.WriteString("  go mod tidy\n")
	if exists(filepath.Join(r.ModuleDir, "vendor", "modules.txt")) {
		out.WriteString("  go mod vendor\n")
	}
	out.WriteString("  go test ./...\n\nWhat to replace:\n\n")
	for _, replace := range r.Replace {
		out.WriteString(item("  - ", replace))
	}
	out.WriteString("\nThe course's docs/production.md has a worker's main, and the rest of the way.\n")
	return out.String()
}

// item wraps text beside a label. Without text it is empty.
func item(label, text string) string {
	if text == "" {
		return ""
	}
	indent := "\n" + strings.Repeat(" ", len(label))
	return label + strings.ReplaceAll(prose.Wrap(text, prose.Columns-1-len(label)), "\n", indent) + "\n"
}
