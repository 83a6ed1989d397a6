package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"temporallab/lab/internal/workspace"
)

// target is the folder that an export creates.
type target struct {
	dir        string // absolute, and through no link
	importPath string
	moduleDir  string
	goMod      *modfile.File
}

func findTarget(dir, courseRoot string) (to target, err error) {
	if to.dir, err = resolve(dir); err != nil {
		return target{}, err
	}
	if _, inside := findAbove(to.dir, func(above string) bool { return sameFile(above, courseRoot) }); inside {
		return target{}, fmt.Errorf("%s is inside the course: name a folder in a Go module of your own", to.dir)
	}
	entries, err := os.ReadDir(to.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return target{}, fmt.Errorf("%s cannot be used as a folder: %w", to.dir, err)
	}
	if len(entries) > 0 {
		return target{}, fmt.Errorf("%s is not empty, and export overwrites nothing: name a new folder, such as one inside it", to.dir)
	}
	return to, to.findModule()
}

func (to *target) findModule() error {
	var found bool
	if to.moduleDir, found = findAbove(to.dir, func(above string) bool { return exists(filepath.Join(above, "go.mod")) }); !found {
		return fmt.Errorf("%s is not inside a Go module: run \"go mod init example.com/yours\" in a folder above it", to.dir)
	}
	name := filepath.Join(to.moduleDir, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	// The lax parser accepts directives that are newer than this program.
	if to.goMod, err = modfile.ParseLax(name, text, nil); err != nil {
		return fmt.Errorf("read your module: %w", err)
	}
	if to.goMod.Module == nil {
		return fmt.Errorf("%s has no module line", name)
	}
	if inCourse(to.goMod.Module.Mod.Path) {
		return fmt.Errorf("%s is inside a copy of the course: name a folder in a Go module of your own", to.dir)
	}
	below, err := filepath.Rel(to.moduleDir, to.dir)
	if err != nil {
		return err
	}
	below = filepath.ToSlash(below)
	for folder := range strings.SplitSeq(below, "/") {
		if ignoredByGo(folder) || folder == "testdata" || folder == "vendor" {
			return fmt.Errorf("go test ./... skips a folder that is called %q: choose another name", folder)
		}
	}
	to.importPath = path.Join(to.goMod.Module.Mod.Path, below)
	if err := module.CheckImportPath(to.importPath); err != nil {
		return fmt.Errorf("%w\nBelow go.mod, a folder's name is part of an import path: use only a to z, digits, - and _", err)
	}
	return nil
}

// resolve follows the links in a path whose last folders may not exist yet.
func resolve(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	existing, found := findAbove(dir, exists)
	if !found {
		return "", fmt.Errorf("no part of the path %s exists", dir)
	}
	resolved, err := filepath.EvalSymlinks(existing)
	return filepath.Join(resolved, strings.TrimPrefix(dir, existing)), err
}

// findAbove returns the nearest folder that matches, starting with dir itself.
func findAbove(dir string, matches func(string) bool) (string, bool) {
	for ; !matches(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
	return dir, true
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func ignoredByGo(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

func inCourse(importPath string) bool { return strings.HasPrefix(importPath+"/", workspace.Module+"/") }
