package main

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pinbox/app/api"
	"pinbox/backend/box"
)

type tree struct {
	box.Owner
	Children []tree          `json:"children"`
	Parent   *tree           `json:"parent"`
	Phase    *box.Phase      `json:"phase,omitempty"`
	When     time.Time       `json:"when,omitzero"`
	Data     []byte          `json:"data"`
	Counts   map[string]uint `json:"counts"`
	Secret   string          `json:"-"`
}

func TestTypesFollowTheJSON(t *testing.T) {
	text, err := typeScript([]api.Operation{{Name: "grow", Request: reflect.TypeFor[api.Empty](), Event: reflect.TypeFor[tree]()}})
	got := strings.Join(strings.Fields(string(text)), " ")
	for _, want := range []string{
		`export type tree = box.Owner & { "children": Array<bridgetypes.tree>; "parent": bridgetypes.tree | null; "phase"?: box.Phase; ` +
			`"when"?: string; "data": string; "counts": { [key: string]: number }; };`,
		`export type Phase = "creating" | "failed" | "ready"`,
		`Streams { "grow": { request: api.Empty; event: bridgetypes.tree }; }`,
	} {
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("want %s\n got %s, %v", want, got, err)
		}
	}
}
