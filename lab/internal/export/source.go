package export

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"temporallab/lab/internal/workspace"
)

// pkg is one package of the course.
type pkg struct {
	from   string // its folder in the course, with slashes
	folder string // its folder in the export, or "." for the lesson's own package
	files  []*file
	data   map[string][]byte // files that are not Go, by their path below the folder
}

func (p *pkg) importPath() string { return workspace.Module + "/" + p.from }

func (p *pkg) name() string { return strings.TrimSuffix(p.files[0].syntax.Name.Name, "_test") }

// file is one Go file.
type file struct {
	name   string // in the export
	from   string // its path in the course, for messages
	text   []byte
	syntax *ast.File
	set    *token.FileSet
}

func parse(name, from string, text []byte) (*file, error) {
	f := &file{name: name, from: from, text: text, set: token.NewFileSet()}
	var err error
	if f.syntax, err = parser.ParseFile(f.set, from, text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return nil, fmt.Errorf("nothing was exported, because the code does not compile:\n%w", err)
	}
	return f, nil
}

func (f *file) offset(pos token.Pos) int { return f.set.File(f.syntax.Pos()).Offset(pos) }

func (f *file) isTest() bool { return strings.HasSuffix(f.name, "_test.go") }

func pathOf(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// readPackage reads a package without its tests. It takes the files of every
// operating system, which is why it does not ask the go command.
func readPackage(root, from string) (*pkg, error) {
	texts, err := readFiles(filepath.Join(root, from), "*.go")
	if err != nil {
		return nil, err
	}
	p := &pkg{from: from}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		f, err := parse(name, from+"/"+name, texts[name])
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, f)
	}
	if len(p.files) == 0 {
		return nil, fmt.Errorf("there is no Go code in %s", from)
	}
	return p, nil
}

// readFiles reads the files below dir that match. Go files get LF line endings, whatever git or an editor chose.
func readFiles(dir, pattern string) (map[string][]byte, error) {
	names, err := fs.Glob(os.DirFS(dir), pattern)
	if err != nil {
		return nil, err
	}
	texts := map[string][]byte{}
	for _, name := range slices.DeleteFunc(names, ignoredByGo) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if filepath.Ext(name) == ".go" {
			text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
		}
		texts[name] = text
	}
	return texts, nil
}
