package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/trial"
)

func millionAccounts() Comparison {
	c := Comparison{Job: "<b>job</b> & more", Command: `lab compare --html "<script>.html"`}
	for lesson := 2; lesson <= 5; lesson++ {
		report := trial.Report{Lesson: lesson}
		report.Accounts, report.Seconds, report.Events = 1_000_000, 90, 12_345*lesson
		for i := range trial.MaxSpans {
			report.Timeline = append(report.Timeline, trial.Span{Account: 4000 * i, Start: 1, End: 2, Outcome: trial.Credited})
		}
		c.Reports = append(c.Reports, report)
	}
	return c
}

func TestThePageIsSmallAndAsksForNothing(t *testing.T) {
	var page strings.Builder
	require.NoError(t, millionAccounts().WriteHTML(&page))

	assert.Less(t, page.Len(), 200_000)
	assert.Equal(t, 4*trial.MaxSpans, strings.Count(page.String(), "<title>acct-"))
	assert.Contains(t, page.String(), "<td>61,725</td>")
	assert.NotRegexp(t, `<script|<b>job|src=|url\(|@import|href="[^d]|NaN|Inf|ZgotmplZ`, page.String())
}

func TestARunThatDidNotFinishHasWordsAndNoFigures(t *testing.T) {
	c := millionAccounts()
	c.Reports[3].Problem, c.Reports[3].Seconds = "It <stalled>.", 0
	var page strings.Builder
	require.NoError(t, c.WriteHTML(&page))

	assert.Contains(t, page.String(), "It &lt;stalled&gt;.")
	assert.NotContains(t, page.String(), "61,725")
	assert.Equal(t, 3, strings.Count(page.String(), "<figure"))
}

func TestTheChartStandsAloneAndIsToScale(t *testing.T) {
	var file strings.Builder
	require.NoError(t, millionAccounts().WriteSVG(&file))
	var svg struct {
		XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
		Panels  []struct {
			Title string `xml:"text"`
			Bars  []struct {
				Width float64 `xml:"width,attr"`
			} `xml:"g>rect"`
		} `xml:"g"`
	}
	require.NoError(t, xml.Unmarshal([]byte(file.String()), &svg))

	events := svg.Panels[1]
	require.Equal(t, "Events", events.Title)
	assert.InDelta(t, 2.0/5, events.Bars[0].Width/events.Bars[3].Width, 0.001)
}
