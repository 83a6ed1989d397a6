package export

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"path"
	"regexp"
	"slices"
	"strconv"
)

// edit replaces some bytes of a file. Editing the text, and not the syntax tree, keeps each comment in its place.
type edit struct {
	start, end int
	text       string
}

func (f *file) apply(edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.start, a.start) })
	text := slices.Clone(f.text)
	for _, e := range edits {
		text = slices.Replace(text, e.start, e.end, []byte(e.text)...)
	}
	return text
}

// cut removes a node, with the comment above it and the one beside it.
func (f *file) cut(node ast.Node, doc *ast.CommentGroup) edit {
	start, end := f.offset(node.Pos()), f.offset(node.End())
	if doc != nil {
		start = f.offset(doc.Pos())
	}
	return edit{start, end + len(restOfLine.Find(f.text[end:])), ""}
}

var restOfLine = regexp.MustCompile(`^[ \t]*(//.*)?\n`)

// remove takes declarations out of a package, and then the imports and files that have no more use.
func (all packages) remove(p *pkg, unused []declaration) error {
	var files []*file
	for _, f := range p.files {
		var edits []edit
		before, after := map[string]bool{}, map[string]bool{} // the names in front of a dot
		remaining := 0
		for _, decl := range slices.DeleteFunc(slices.Clone(f.syntax.Decls), isImport) {
			addQualifiers(before, decl)
			if slices.Contains(unused, declaration{decl, p, f}) {
				edits = append(edits, f.cut(decl, docOf(decl)))
			} else {
				addQualifiers(after, decl)
				remaining++
			}
		}
		if len(edits) > 0 && remaining == 0 {
			continue
		}
		edits = append(edits, f.cutImports(func(spec *ast.ImportSpec) bool {
			return before[all.nameOf(spec)] && !after[all.nameOf(spec)]
		})...)
		edited, err := parse(f.name, f.from, f.apply(edits))
		if err != nil {
			return err
		}
		files = append(files, edited)
	}
	if len(files) == 0 {
		return nil // something still imports it, if only for its side effects
	}
	p.files = files
	return nil
}

func (f *file) cutImports(unused func(*ast.ImportSpec) bool) (edits []edit) {
	for _, decl := range f.syntax.Decls {
		if !isImport(decl) {
			continue
		}
		block := decl.(*ast.GenDecl)
		var cuts []edit
		for _, spec := range block.Specs {
			if spec := spec.(*ast.ImportSpec); unused(spec) {
				cuts = append(cuts, f.cut(spec, spec.Doc))
			}
		}
		if len(cuts) == len(block.Specs) {
			cuts = []edit{f.cut(block, block.Doc)}
		}
		edits = append(edits, cuts...)
	}
	return edits
}

func addQualifiers(names map[string]bool, decl ast.Decl) {
	for node := range ast.Preorder(decl) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				names[name.Name] = true
			}
		}
	}
}

func docOf(decl ast.Decl) *ast.CommentGroup {
	if function, ok := decl.(*ast.FuncDecl); ok {
		return function.Doc
	}
	return decl.(*ast.GenDecl).Doc
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// nameOf returns the name by which a file knows an import.
func (all packages) nameOf(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if p := all.find(pathOf(spec)); p != nil {
		return p.name()
	}
	return path.Base(majorVersion.ReplaceAllString(pathOf(spec), ""))
}

// render returns every file of the export, as it must be under the given import path.
func (all packages) render(importPath string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, p := range all {
		for name, text := range p.data {
			files[path.Join(p.folder, name)] = text
		}
		for _, f := range p.files {
			text, err := format.Source(all.moveImports(f, importPath))
			if err != nil {
				return nil, fmt.Errorf("rewrite %s: %w", f.from, err)
			}
			files[path.Join(p.folder, f.name)] = text
		}
	}
	return files, nil
}

func (all packages) moveImports(f *file, importPath string) []byte {
	var edits []edit
	for _, spec := range f.syntax.Imports {
		if p := all.find(pathOf(spec)); p != nil {
			moved := path.Join(importPath, p.folder)
			text := strconv.Quote(moved)
			if name := all.nameOf(spec); name != p.name() || name != path.Base(moved) {
				text = name + " " + text
			}
			edits = append(edits, edit{f.offset(spec.Pos()), f.offset(spec.End()), text})
		}
	}
	text := f.apply(edits)
	for _, p := range all { // a comment may show an import too
		text = bytes.ReplaceAll(text, []byte(strconv.Quote(p.importPath())), []byte(strconv.Quote(path.Join(importPath, p.folder))))
	}
	return text
}
