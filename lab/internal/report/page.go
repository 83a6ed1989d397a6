// Package report shows things to a person: tables, diffs, hints, verdicts and
// histories in a terminal, and a comparison of batch runs as HTML or SVG.
package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"

	"temporallab/lab/internal/trial"
)

//go:embed *.tmpl
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"px": func(length float64) string { return fmt.Sprintf("%.1f", length) },
}).ParseFS(files, "*.tmpl"))

// Comparison is several runs on the same accounts. Its page and its chart hold
// no script and make no request.
type Comparison struct {
	Job        string // what was run, in a line
	Conditions string // on what, in a line
	Command    string // that makes it again
	Reports    []trial.Report
}

// view is what the templates read.
type view struct {
	Comparison
	Figures   []trial.Figure
	Chart     chart
	Timelines []timeline
}

func (c Comparison) view() view {
	v := view{Comparison: c, Figures: trial.Figures, Chart: newChart(c.Reports)}
	for _, report := range c.Reports {
		if report.Problem == "" {
			v.Timelines = append(v.Timelines, newTimeline(report))
		}
	}
	return v
}

// WriteHTML writes the page: the chart, the table, and each run's timeline.
func (c Comparison) WriteHTML(w io.Writer) error {
	return templates.ExecuteTemplate(w, "page.tmpl", c.view())
}

// WriteSVG writes the chart by itself.
func (c Comparison) WriteSVG(w io.Writer) error {
	return templates.ExecuteTemplate(w, "chart.tmpl", c.view())
}
