package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"temporallab/lab/bank"
	"temporallab/lab/internal/course"
	"temporallab/lab/internal/trial"
	"temporallab/lab/internal/workspace"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
)

// serveAccounts is how many accounts each lesson that takes a list is given:
// enough to watch in the Web UI.
var serveAccounts = map[int]int{2: 10, 3: 100, 4: 2000}

var serveTaskQueue = regexp.MustCompile(`const TaskQueue = "([^"]+)"`)

// serveGuide writes the commands to paste. They name the server and switch off
// every other connection setting, since the shell's may point at production.
type serveGuide struct {
	server, bank string // addresses
	accounts     sim.Config
	inputs       string // a folder; no two shells quote JSON alike, so inputs are files
}

func (g serveGuide) write(out io.Writer, lessons []course.Lesson) error {
	for _, lesson := range lessons {
		solution, err := lesson.Solution()
		if err != nil {
			return err
		}
		queue := serveTaskQueue.FindStringSubmatch(solution["worker.go"])
		if queue == nil {
			return fmt.Errorf("the solution of %s names no TaskQueue in worker.go", lesson.Name)
		}
		input, err := json.Marshal(g.input(lesson.Number))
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
			"--task-queue "+queue[1], "--type "+trial.Workflow(lesson.Number), "--input-file "+serveQuote(file))
	}
	return nil
}

// input gives each batch a period of its own, or the bank would take the second
// lesson's credits for repeats of the first's.
func (g serveGuide) input(lesson int) any {
	if lesson == 1 {
		return shop.Order{ID: "order-1", PostalCode: " f-75 001 ", CardToken: "card-1", Cart: shop.Cart{
			Country: "FR", Items: []shop.Item{{SKU: "tea", UnitPrice: 450, Quantity: 2}},
		}}
	}
	batch := struct {
		Period   string
		Accounts []bank.Account `json:",omitempty"`
	}{Period: fmt.Sprintf("2027-%02d", lesson)}
	for n := range min(serveAccounts[lesson], g.accounts.Accounts) {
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
		if len(line)+1+len(flag)+len(goesOn) > columns {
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
