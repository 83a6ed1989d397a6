package diagnosis

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	historypb "go.temporal.io/api/history/v1"

	"temporallab/lab/history"
	"temporallab/lab/history/historyfile"
	"temporallab/lab/internal/prose"
)

// Progress is told how many runs have been read, and of how many it knows.
type Progress func(read, known int)

// ReadFiles adds a run for each file, and for each .json or .gz file within a folder.
// In a folder, a file that is no history at all is left out with a note.
func (j *Job) ReadFiles(paths []string, progress Progress) error {
	for _, path := range paths {
		files, isFolder, err := filesIn(path)
		if err != nil {
			return unreadable(path, err)
		}
		found := false
		for i, file := range files {
			before := j.Executions + j.repeats
			err := j.readFile(file)
			began := j.Executions+j.repeats > before
			if err != nil && (began || !isFolder || errors.As(err, new(*fs.PathError))) {
				return unreadable(file, err)
			} else if err != nil {
				j.noteOfFile("Left out %s: %s.", file, err.Error())
			}
			found = found || began
			progress(i+1, len(files))
		}
		if !found {
			return unreadable(path, errors.New("the folder holds no history in a .json or .gz file"))
		}
	}
	return nil
}

func (j *Job) readFile(path string) error {
	return j.add("", func(each func(*historypb.HistoryEvent)) error {
		partial, err := historyfile.ScanFile(path, each)
		if partial != "" {
			j.noteOfFile("%s is not a whole history: %s.", path, partial)
		}
		return err
	})
}

func (j *Job) noteOfFile(format, path, why string) {
	const most = 10
	if len(j.notes) < most {
		j.notes = append(j.notes, fmt.Sprintf(format, history.Printable(filepath.Base(path)), why))
	} else if len(j.notes) == most {
		j.notes = append(j.notes, "More files were left out, or are not whole.")
	}
}

func filesIn(path string) (files []string, isFolder bool, err error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, false, nil // reading it names what is wrong
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if extension := strings.ToLower(filepath.Ext(name)); err == nil && !entry.IsDir() && (extension == ".json" || extension == ".gz") {
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	return files, true, err
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the message names the file already
	}
	return fmt.Errorf("cannot read %s:\n%s", history.Printable(path), prose.Wrap(err.Error(), prose.Columns))
}
