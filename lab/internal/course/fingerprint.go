package course

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"temporallab/lab/internal/manifest"
	"temporallab/lab/internal/workspace"
)

// FolderFingerprint changes when the content of a source or test data file in
// the lesson's folder does. It is cheap enough to poll.
func (l Lesson) FolderFingerprint() (string, error) {
	inputs := testInputs{root: l.Root, files: map[string]string{}}
	err := inputs.addLesson(l.Name)
	return inputs.digest(), err
}

// Fingerprint changes when anything in the workspace does that the lesson's
// tests depend on: its folder, the packages that it imports however indirectly,
// and the versions of all others.
func (l Lesson) Fingerprint() (string, error) {
	inputs := testInputs{root: l.Root, files: map[string]string{}}
	err := errors.Join(inputs.addLesson(l.Name), inputs.addImports(),
		inputs.add("go.mod"), inputs.add("go.work"), inputs.add("workflowcheck.yaml"))
	return inputs.digest(), err
}

// testInputs are the contents of files, by their slashed path below root.
type testInputs struct {
	root  string
	files map[string]string
}

// add takes a file that is not there as an answer: editors that save by rename
// make one vanish for a moment.
func (in testInputs) add(name string) error {
	text, err := ReadText(filepath.Join(in.root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	in.files[name] = text
	return err
}

func (in testInputs) addLesson(folder string) error {
	return fs.WalkDir(os.DirFS(in.root), folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && ignoredByGo(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || ignoredByGo(entry.Name()):
		case path.Ext(name) == ".go" || entry.Name() == "go.mod" || entry.Name() == manifest.File || strings.Contains(name, "/testdata/"):
			return in.add(name)
		}
		return nil
	})
}

// ownImport also works on a file that does not parse, which go list does not.
var ownImport = regexp.MustCompile(`"` + workspace.Module + `/([\w/-]+)"`)

func (in testInputs) addImports() error {
	seen := map[string]bool{}
	for queue := slices.Collect(maps.Keys(in.files)); len(queue) > 0; queue = queue[1:] {
		for _, match := range ownImport.FindAllStringSubmatch(in.files[queue[0]], -1) {
			folder := match[1]
			if seen[folder] {
				continue
			}
			seen[folder] = true
			names, err := glob(in.root, folder+"/*.go")
			if err != nil {
				return err
			}
			for _, name := range names {
				if strings.HasSuffix(name, "_test.go") || ignoredByGo(path.Base(name)) {
					continue
				}
				if err := in.add(name); err != nil {
					return err
				}
				queue = append(queue, name)
			}
		}
	}
	return nil
}

func (in testInputs) digest() string {
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(in.files)) {
		_, _ = fmt.Fprintf(digest, "%q %d\n%s", name, len(in.files[name]), in.files[name])
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func ignoredByGo(name string) bool { return strings.ContainsAny(name[:1], "._") }
