package fileindex

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func indexOf(paths ...string) *Index {
	var x Index
	for _, path := range paths {
		x.Add(path)
	}
	return &x
}

func pathsOf(matches []Match) []string {
	var paths []string
	for _, m := range matches {
		paths = append(paths, m.Path)
	}
	return paths
}

func TestCloserMatchesComeFirst(t *testing.T) {
	x := indexOf("cmd/all/c.go", "src/recalc.go", "src/deep/down/Calculator.go", "calc/x.go", "README.md", ".env", "docs/Über.md")
	for query, want := range map[string][]string{
		"calc":  {"calc/", "src/deep/down/Calculator.go", "src/recalc.go", "calc/x.go", "cmd/all/c.go"},
		"calc/": {"calc/x.go"},
		"rdme":  {"README.md"},
		"über":  {"docs/Über.md"},
		".env":  {".env"},
		"zz":    nil,
		"":      {"cmd/", "src/", "calc/", "docs/", "README.md"},
	} {
		if got := pathsOf(x.Search(query, 10)); !slices.Equal(got, want) {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

// largeProject returns 100,000 paths of about 60 bytes, made of a few words so that most
// queries match many of them.
func largeProject() *Index {
	words := []string{"components", "service", "internal", "parser", "test", "utils", "config", "handler", "model", "Widget"}
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return words[random.IntN(len(words))] }
	var x Index
	for i := range 100_000 {
		x.Add(fmt.Sprintf("packages/%s%d/src/%s/%s/%s_%s%d.ts", word(), i%20, word(), word(), word(), word(), i))
	}
	return &x
}

func TestTheOneGoodMatchIsFoundAmongManyPoorOnes(t *testing.T) {
	const wanted = "packages/a/very/long/way/down/in/the/tree/below/all/of/the/others/that/match/parts.ts"
	x := largeProject()
	x.Add(wanted)
	if got := pathsOf(x.Search("parts", 5)); len(got) != 5 || got[0] != wanted {
		t.Errorf("found %q", got)
	}
}

// BenchmarkSearch should stay under a frame, which is 16 ms.
func BenchmarkSearch(b *testing.B) {
	x := largeProject()
	for _, query := range []string{"", "p", "parser", "psrtst", "src/model/hand", "widget_test99", "nothing"} {
		b.Run("@"+query, func(b *testing.B) {
			for b.Loop() {
				x.Search(query, 50)
			}
		})
	}
}
