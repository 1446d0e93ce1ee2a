package checkout

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEvictionSparesWhatIsUsedAndMeetsTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var entries []Entry
		used := map[string]bool{}
		for i := range rapid.IntRange(0, 12).Draw(t, "snapshots") {
			layers := []string{fmt.Sprint(i)}
			if parent := rapid.IntRange(-1, i-1).Draw(t, "parent"); parent >= 0 {
				layers = append(layers, entries[parent].Layers...)
			}
			if rapid.IntRange(0, 3).Draw(t, "use") == 0 {
				for _, layer := range layers {
					used[layer] = true
				}
			}
			entries = append(entries, Entry{Snapshot: Snapshot{Key: layers[0], Layers: layers, Bytes: rapid.Int64Range(0, 10).Draw(t, "bytes")}})
		}
		for i := range entries {
			if used[entries[i].Key] {
				entries[i].Sandboxes = 1
			}
		}
		left, limit := rapid.Permutation(entries).Draw(t, "order"), rapid.Int64Range(0, 60).Draw(t, "limit")
		size := func() (bytes int64) {
			for _, entry := range left {
				bytes += entry.Bytes
			}
			return bytes
		}
		for _, victim := range victims(left, limit) {
			if limit > 0 && size() <= limit {
				t.Fatalf("%s is evicted though the cache fits", victim.Key)
			}
			left = slices.DeleteFunc(slices.Clone(left), func(e Entry) bool { return e.Key == victim.Key })
			if used[victim.Key] || slices.ContainsFunc(left, func(e Entry) bool { return slices.Contains(e.Layers, victim.Key) }) {
				t.Fatalf("%s is evicted from under something", victim.Key)
			}
		}
		if (size() > limit || limit == 0) && slices.ContainsFunc(left, func(e Entry) bool { return !used[e.Key] }) {
			t.Fatalf("%d bytes are left over a limit of %d, with more to evict", size(), limit)
		}
	})
}
