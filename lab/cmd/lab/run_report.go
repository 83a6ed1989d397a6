package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/trial"
)

// runPrintTable prints a name and then figures, flush right, on each row.
func (c cli) runPrintTable(rows [][]string) {
	t := report.NewTable(c.out)
	var configs []table.ColumnConfig
	for column := range rows[0][1:] {
		configs = append(configs, table.ColumnConfig{Number: column + 2, Align: text.AlignRight})
	}
	t.SetColumnConfigs(configs)
	for _, cells := range rows {
		var row table.Row
		for _, cell := range cells {
			row = append(row, cell)
		}
		t.AppendRow(row)
	}
	t.Render()
}

// runPrintFigures prints a column for each batch.
func (c cli) runPrintFigures(reports ...trial.Report) {
	row := func(name string, cell func(trial.Report) string) []string {
		cells := []string{name}
		for _, report := range reports {
			cells = append(cells, cell(report))
		}
		return cells
	}
	rows := [][]string{row("Lesson", trial.Report.Title)}
	for _, figure := range trial.Figures {
		rows = append(rows, row(figure.Name, figure.Text))
	}
	c.runPrintTable(rows)
}

func (c cli) runPrintCheckouts(report trial.Report) {
	local, regular := report.Local, report.Regular
	count := func(name string, local, regular float64) []string {
		return []string{name, humanize.Commaf(math.Round(local)), humanize.Commaf(math.Round(regular))}
	}
	latency := func(name string, local, regular float64) []string {
		return []string{name, fmt.Sprintf("%.1f ms", local), fmt.Sprintf("%.1f ms", regular)}
	}
	c.runPrintTable([][]string{
		{"Per order", "local", "regular"},
		latency("Latency, p50", local.P50Millis, regular.P50Millis),
		latency("Latency, p99", local.P99Millis, regular.P99Millis),
		count("Events", local.Events, regular.Events),
		count("Local-activity markers", local.Markers, regular.Markers),
		count("History bytes", local.HistoryBytes, regular.HistoryBytes),
		count("Cloud Actions, estimated", local.Actions, regular.Actions),
	})
	c.printf("\nOrders charged: %s. Declined: %s.\n", comma(report.Credited), comma(report.Failed))
}

func (c cli) runPrintKills(job *runJob, reports ...trial.Report) {
	killed := false
	for _, report := range reports {
		for _, kill := range report.Kills {
			killed = true
			c.printf("Lesson %d's worker was killed at %.1f s, with %s of %s done.\n",
				report.Lesson, kill.Seconds, comma(kill.Settled), comma(report.Accounts))
		}
		if len(report.Deploys) > 0 {
			c.printf("Lesson %d's worker was stopped and replaced %s.\n", report.Lesson, counted(len(report.Deploys), "time"))
		}
		if landed := len(report.Kills); landed < len(job.Kills) && report.Problem == "" {
			c.printf("Lesson %d ended at %.1f s, too soon for the kill at %v.\n",
				report.Lesson, report.Seconds, job.Kills[landed].After)
		}
	}
	if killed && !job.RealTimeouts {
		c.printf("%s\n", prose.Paragraph(runSkippedTimeouts))
	}
}

// announceIncidents explains why the progress bar will fill twice.
func (j *runJob) announceIncidents() {
	for _, incident := range j.Incidents {
		fmt.Fprint(os.Stderr, prose.Paragraph("The incident: "+incident.Tell()+" To find what that costs, the job first runs without it."))
	}
}

func (c cli) runPrintIncident(report trial.Report) {
	switch cost := report.Cost; {
	case report.RightFailure != "":
		c.printf("%s", prose.Paragraph(fmt.Sprintf("Lesson %d failed after %.1f s, as it must, because this trouble will not pass. Its error: %s",
			report.Lesson, report.Seconds, report.RightFailure)))
	case cost != nil:
		c.printf("%s", prose.Paragraph(fmt.Sprintf(
			"The incident cost lesson %d %+.1f s (%.1f s without it), %s and %s. The bank refused %s, "+
				"and the longest wait for the next account was %.1f s.", report.Lesson, cost.ExtraSeconds, cost.CalmSeconds,
			signed(cost.ExtraEvents, "event"), signed(cost.ExtraActions, "Action"), counted(report.RefusedCalls, "call"), report.LongestPause)))
	}
}

// signed is counted for a difference, as in "+1 event".
func signed(n int, noun string) string {
	if n < 0 {
		return "-" + counted(-n, noun)
	}
	return "+" + counted(n, noun)
}

func runAllWell(reports ...trial.Report) string {
	if slices.ContainsFunc(reports, func(r trial.Report) bool { return r.RightFailure == "" }) {
		return "Checked against the ledger: nothing lost, nothing paid twice, totals equal."
	}
	return "No batch reported success."
}

const runSkippedTimeouts = `After a kill, lab starts another worker and fails the dead one's activities at once.
	In production the server would first wait for their heartbeat or start-to-close timeout.
	To see that wait, give run or compare the flag --real-timeouts.`

func (c cli) runPrintTrouble(prefix string, report trial.Report) {
	if report.Problem != "" {
		c.printf("%s\n", prose.Wrap(prose.Escape(prefix+report.Problem), prose.Columns-1))
		return
	}
	if len(report.Faults) > 0 {
		c.printf("%s\n", text.FgRed.Sprint(prefix+"The workflow reported success, and it was wrong."))
	}
	for _, fault := range report.Faults {
		sentence, table, _ := strings.Cut(fault, "\n")
		c.printf("%s", prose.Paragraph(sentence))
		if table != "" {
			c.printf("%s\n", table)
		}
	}
}

// conditions are what a timing depends on.
func (j *runJob) conditions(server string) string {
	return fmt.Sprintf("Measured on %s, %s, %s", server, counted(j.Workers, "worker"), counted(runtime.NumCPU(), "CPU"))
}
