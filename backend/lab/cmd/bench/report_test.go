package main

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"
)

func TestAMissedTargetIsMarked(t *testing.T) {
	for r, missed := range map[row]bool{
		{ours: time.Second, theirs: 2 * time.Second, faster: 2}:   false,
		{ours: time.Second, theirs: 2 * time.Second, faster: 2.5}: true,
		{ours: 2 * time.Second, theirs: time.Second, within: 2}:   false,
		{ours: 2 * time.Second, theirs: time.Second, within: 1.2}: true,
		{ours: 2 * time.Second, theirs: time.Second}:              false,
	} {
		if line := r.markdown(); strings.Contains(line, "missed") != missed {
			t.Error(line)
		}
	}
}

func TestBarsAreToScale(t *testing.T) {
	var chart struct {
		Rects []struct {
			Width string `xml:"width,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal(drawChart([]row{{name: "cached commit", ours: time.Second, theirs: 4 * time.Second}}), &chart); err != nil {
		t.Fatal(err)
	}
	if bars := chart.Rects[len(chart.Rects)-2:]; bars[0].Width != "110.0" || bars[1].Width != "440.0" {
		t.Errorf("the bars are %v", bars)
	}
}
