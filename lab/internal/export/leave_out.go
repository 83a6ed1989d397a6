package export

import (
	"go/ast"
	"go/token"
	"slices"
)

// declaration is a function, a method, or a whole const, var or type block.
type declaration struct {
	ast.Decl
	pkg  *pkg
	file *file
}

// leaveOut removes the files and declarations that are listed under each
// package's folder. It keeps any that the remaining code uses, as a learner's may.
func (all packages) leaveOut(lists map[string][]string) error {
	var kept, unused []declaration
	for i, p := range all {
		list := lists[p.from]
		if i == 0 {
			list = lists["."]
		}
		listed := listedNames(p, list)
		for _, f := range p.files {
			for _, decl := range f.syntax.Decls {
				names := namesOf(decl)
				if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !listed[name] }) {
					unused = append(unused, declaration{decl, p, f})
				} else {
					kept = append(kept, declaration{decl, p, f})
				}
			}
		}
	}
	for i := 0; i < len(kept); i++ {
		uses := all.usedBy(kept[i])
		unused = slices.DeleteFunc(unused, func(d declaration) bool {
			used := slices.ContainsFunc(namesOf(d.Decl), func(name string) bool { return uses[symbol{d.pkg, name}] })
			if used {
				kept = append(kept, d)
			}
			return used
		})
	}
	for _, p := range all {
		if err := all.remove(p, unused); err != nil {
			return err
		}
	}
	return nil
}

// listedNames replaces each file in a list with the names that it declares.
func listedNames(p *pkg, list []string) map[string]bool {
	listed := map[string]bool{}
	for _, f := range p.files {
		for _, decl := range f.syntax.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok && function.Recv != nil {
				continue
			}
			for _, name := range namesOf(decl) {
				// A file may repeat the names _ and init, and no code refers to them.
				if name != "_" && name != "init" && (slices.Contains(list, name) || slices.Contains(list, f.name)) {
					listed[name] = true
				}
			}
		}
	}
	return listed
}

// namesOf returns what a declaration declares. A method counts as its type, and so goes where the type goes.
func namesOf(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil || len(decl.Recv.List) == 0 {
			return []string{decl.Name.Name}
		}
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return []string{name.Name}
			}
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

func isImport(decl ast.Decl) bool {
	block, ok := decl.(*ast.GenDecl)
	return ok && block.Tok == token.IMPORT
}

// symbol is a name at the top level of a package.
type symbol struct {
	pkg  *pkg
	name string
}

// usedBy goes by names and not by types. At worst a local variable keeps a declaration of the same name.
func (all packages) usedBy(d declaration) map[symbol]bool {
	imported := map[string]*pkg{}
	for _, spec := range d.file.syntax.Imports {
		imported[all.nameOf(spec)] = all.find(pathOf(spec))
	}
	uses := map[symbol]bool{}
	notUses := map[ast.Node]bool{} // the names of fields, parameters and methods
	for node := range ast.Preorder(d.Decl) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			notUses[node.Sel] = true
			if qualifier, ok := node.X.(*ast.Ident); ok {
				uses[symbol{imported[qualifier.Name], node.Sel.Name}] = true
			}
		case *ast.FuncDecl:
			notUses[node.Name] = true
		case *ast.Field:
			for _, name := range node.Names {
				notUses[name] = true
			}
		case *ast.Ident:
			if !notUses[node] {
				uses[symbol{d.pkg, node.Name}], uses[symbol{imported["."], node.Name}] = true, true
			}
		}
	}
	return uses
}
