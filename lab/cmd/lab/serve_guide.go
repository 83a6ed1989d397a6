package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"temporallab/lab/bank"
	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/workspace"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
)

// serveGuide writes the commands to paste. They name the server and switch off
// every other connection setting, since the shell's may point at production.
type serveGuide struct {
	server, bank string // addresses
	accounts     sim.Config
	inputs       string // a folder; no two shells quote JSON alike, so inputs are files
}

func (g serveGuide) write(out io.Writer, lessons []course.Lesson) error {
	// No flag turns off the presets of `temporal env`, so the command gets a file that has none.
	noPresets := filepath.Join(g.inputs, "empty.yaml")
	if err := os.WriteFile(noPresets, nil, 0o644); err != nil {
		return err
	}
	for _, lesson := range lessons {
		input, err := json.Marshal(g.input(lesson))
		if err != nil {
			return err
		}
		file := filepath.Join(g.inputs, fmt.Sprintf("lesson%d.json", lesson.Number))
		if err := os.WriteFile(file, input, 0o644); err != nil {
			return err
		}

		fmt.Fprintf(out, "Lesson %d: start your worker in one terminal, and a workflow in another.\n\n", lesson.Number)
		serveWriteCommand(out, "go run "+workspace.Module+"/"+lesson.Name+"/cmd/worker", "--address "+g.server, "--bank "+g.bank)
		serveWriteCommand(out, "temporal workflow start", "--address "+g.server, "--disable-config-env", "--disable-config-file",
			"--env default", "--env-file "+serveQuote(noPresets),
			"--task-queue "+lesson.TaskQueue, "--type "+lesson.Workflow, "--input-file "+serveQuote(file))
	}
	return nil
}

// input gives each batch a period of its own, or the bank would take the second
// lesson's credits for repeats of the first's.
func (g serveGuide) input(lesson course.Lesson) any {
	if !lesson.IsBatch() {
		return shop.Order{ID: "order-1", PostalCode: " f-75 001 ", CardToken: "card-1", Cart: shop.Cart{
			Country: "FR", Items: []shop.Item{{SKU: "tea", UnitPrice: 450, Quantity: 2}},
		}}
	}
	batch := struct {
		Period   string
		Accounts []bank.Account `json:",omitempty"`
	}{Period: fmt.Sprintf("2027-%02d", lesson.Number)}
	for n := range min(lesson.ServeAccounts, g.accounts.Accounts) {
		batch.Accounts = append(batch.Accounts, g.accounts.Account(n))
	}
	return batch
}

// serveWriteCommand breaks a command into lines as sh does, or PowerShell on Windows.
func serveWriteCommand(out io.Writer, command string, flags ...string) {
	goesOn := ` \`
	if runtime.GOOS == "windows" {
		goesOn = " `"
	}
	line := "  " + command
	for _, flag := range flags {
		if len(line)+1+len(flag)+len(goesOn) > prose.Columns {
			fmt.Fprintln(out, line+goesOn)
			line = "   "
		}
		line += " " + flag
	}
	fmt.Fprint(out, line, "\n\n")
}

func serveQuote(path string) string {
	quote := `'\''`
	if runtime.GOOS == "windows" {
		quote = "''"
	}
	return "'" + strings.ReplaceAll(path, "'", quote) + "'"
}
