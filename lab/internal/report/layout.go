package report

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

// The colours are Okabe and Ito's, which stay apart for colour-blind readers.
var outcomeColours = map[trial.Outcome]string{
	trial.Credited: "#0072b2", trial.Failed: "#8c959f", trial.Repeated: "#e69f00",
	trial.CreditedTwice: "#cc79a7", trial.Lost: "#d55e00",
}

type bar struct {
	X, Y, Width, Height float64
	Colour, Name, Text  string
}

// chart has a panel of bars for each headline figure, two panels to a row.
type chart struct {
	Height float64
	Panels []panel
}

type panel struct {
	X, Y  float64
	Title string
	Bars  []bar
}

func newChart(reports []trial.Report) chart {
	const top, panelWidth, longestBar, rowHeight = 92.0, 420.0, 210.0, 26.0
	panelHeight := 44 + rowHeight*float64(len(reports))
	var c chart
	for _, figure := range trial.Figures {
		if !figure.Headline {
			continue
		}
		column, row := len(c.Panels)%2, len(c.Panels)/2
		p := panel{X: 24 + panelWidth*float64(column), Y: top + panelHeight*float64(row), Title: figure.Name}
		largest := math.SmallestNonzeroFloat64
		for _, report := range reports {
			if report.Problem == "" {
				largest = max(largest, figure.Value(report))
			}
		}
		for i, report := range reports {
			b := bar{Y: 12 + rowHeight*float64(i), Colour: report.Colour, Name: report.Title(), Text: "did not finish"}
			if report.Problem == "" {
				b.Width, b.Text = max(1, longestBar*figure.Value(report)/largest), figure.Text(report)
			}
			p.Bars = append(p.Bars, b)
		}
		c.Panels, c.Height = append(c.Panels, p), p.Y+panelHeight-20
	}
	return c
}

// timeline has a bar for each account, the first at the top.
type timeline struct {
	Title, Caption string
	Bars           []bar
	Ticks          []tick
	Kills          []float64
	Legend         map[trial.Outcome]string
}

type tick struct {
	X    float64
	Text string
}

func newTimeline(report trial.Report) timeline {
	const width, height = 380.0, 250.0
	x := func(seconds float64) float64 { return width * seconds / report.Seconds }
	t := timeline{Title: report.Title(), Legend: map[trial.Outcome]string{}}
	t.Caption = fmt.Sprintf("%.2f s, at most %s in flight", report.Seconds, humanize.Comma(int64(report.PeakInFlight)))
	if len(report.Timeline) < report.Accounts {
		t.Caption += fmt.Sprintf("; %d of the accounts, evenly spaced", len(report.Timeline))
	}

	rowHeight := height / float64(len(report.Timeline))
	for i, span := range report.Timeline {
		if span.Outcome == trial.Lost {
			span.End = report.Seconds // it is waiting still
		}
		t.Legend[span.Outcome] = outcomeColours[span.Outcome]
		t.Bars = append(t.Bars, bar{
			X: x(span.Start), Y: rowHeight * float64(i), Width: max(1, x(span.End-span.Start)), Height: max(1, 0.8*rowHeight),
			Colour: outcomeColours[span.Outcome],
			Text:   fmt.Sprintf("%s: %s, %.2f to %.2f s", sim.ID(span.Account), span.Outcome, span.Start, span.End),
		})
	}
	for step, i := tickStep(report.Seconds), 0.0; i*step <= report.Seconds; i++ {
		t.Ticks = append(t.Ticks, tick{x(i * step), humanize.Ftoa(i*step) + " s"})
	}
	for _, kill := range report.Kills {
		t.Kills = append(t.Kills, x(kill.Seconds))
	}
	return t
}

// tickStep is the round number that cuts a span into at most six parts.
func tickStep(span float64) float64 {
	for power := 0.001; ; power *= 10 {
		for _, multiple := range []float64{1, 2, 5} {
			if step := multiple * power; span <= 6*step {
				return step
			}
		}
	}
}
