package dockerfile

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// Each name is looked up among the stages, and each image is pulled.
const (
	maxStages = 1000
	maxImages = 100
)

// Needs is what a build takes from outside its Dockerfile.
type Needs struct {
	Images []Parent
	// Sources are the patterns of the files that it reads from its context. "." is all of them.
	Sources []string
	// Reaches are the instructions that act through the engine's own network or with its privilege.
	Reaches []string
	// HostNetwork says that one of them asks for the host's network.
	HostNetwork bool
}

// Parent is an image that a build uses.
type Parent struct {
	Name string
	// Platform is empty for the engine's own.
	Platform string
}

// mention is a place that names a stage or an image: a FROM, or the flag at this position.
type mention struct {
	in   *instruction
	name string
	flag int
}

type stage struct {
	name string
	// instructions start with its FROM.
	instructions []*instruction
	needed       bool
}

type resolver struct {
	arguments
	stages   []*stage
	needs    Needs
	mentions [][]mention
}

// Resolve returns what it takes to build target, or else the last stage. It drops what that build
// does not use and spells each FROM out, so the file then needs no target.
func (f *File) Resolve(target string, args map[string]string) (Needs, error) {
	r := &resolver{arguments: arguments{lexer: shell.NewLex(f.escape), globals: map[string]string{}}}
	for _, machine := range []string{"TARGET", "BUILD"} {
		r.globals[machine+"OS"], r.globals[machine+"ARCH"], r.globals[machine+"PLATFORM"] = "linux", runtime.GOARCH, NativePlatform
	}
	var kept []*instruction
	for _, in := range f.instructions {
		switch {
		case in.keyword == command.From && len(r.stages) == maxStages:
			return Needs{}, &Error{Line: in.StartLine, Reason: fmt.Sprintf("there are more than %d stages", maxStages)}
		case in.keyword == command.From:
			words := append(in.arguments(), "", "")
			r.stages = append(r.stages, &stage{name: strings.ToLower(words[2]), instructions: []*instruction{in}})
		case len(r.stages) > 0:
			last := r.stages[len(r.stages)-1]
			last.instructions = append(last.instructions, in)
		case in.keyword == command.Arg:
			if r.declare(in, args); r.overgrown() {
				return Needs{}, errOvergrown(in)
			}
			kept = append(kept, in)
		default:
			return Needs{}, &Error{Line: in.StartLine, Reason: in.Value + " comes before the first FROM"}
		}
	}
	last := len(r.stages) - 1
	if target != "" {
		last = r.stageNamed(target, len(r.stages))
	}
	if last < 0 {
		return Needs{}, &Error{Line: 1, Reason: "there is no " + strings.TrimSuffix("FROM … AS "+target, " … AS ")}
	}
	r.stages = r.stages[:last+1]
	if err := r.visit(last); err != nil {
		return Needs{}, err
	}
	for _, s := range r.stages {
		if !s.needed { // It keeps its place, because stages are also named by number.
			s.instructions = s.instructions[:1]
			s.instructions[0].text = "FROM scratch"
		}
		kept = append(kept, s.instructions...)
	}
	f.instructions, f.mentions = kept, r.mentions
	return r.needs, nil
}

// NativePlatform is the platform of the images that a local engine runs without emulation.
const NativePlatform = "linux/" + runtime.GOARCH

// plainWord has nothing in it that the engine would expand a second time.
var plainWord = regexp.MustCompile(`^\w[\w./:@+-]*$`)

// stageNamed returns the index of the last stage of this name before the given one, or -1.
func (r *resolver) stageNamed(name string, before int) int {
	for i, s := range slices.Backward(r.stages[:before]) {
		if s.name != "" && strings.EqualFold(s.name, name) {
			return i
		}
	}
	return -1
}

func (r *resolver) visit(index int) error {
	s := r.stages[index]
	if s.needed {
		return nil
	}
	s.needed = true
	from := s.instructions[0]
	words := from.arguments()
	words[0] = r.expand(words[0])
	platform := r.expand(from.flag("platform"))
	if r.overgrown() {
		return errOvergrown(from)
	}
	if !plainWord.MatchString(words[0]) || platform != "" && !plainWord.MatchString(platform) {
		return &Error{Line: from.StartLine, Reason: "FROM names no image"}
	}
	from.Flags = nil
	if platform == NativePlatform {
		platform = ""
	} else if platform != "" {
		from.Flags = []string{"--platform=" + platform}
	}
	from.Next.Value = words[0]
	from.rewrite(words, false)
	if err := r.use(mention{in: from, name: words[0]}, platform, index); err != nil {
		return err
	}
	for _, in := range s.instructions[1:] {
		for _, named := range r.read(in) {
			var err error
			if number, notNumber := strconv.Atoi(named.name); notNumber == nil && number >= 0 && number < index {
				err = r.visit(number)
			} else {
				err = r.use(named, "", index)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *resolver) use(named mention, platform string, before int) error {
	parent := Parent{Name: named.name, Platform: platform}
	if index := r.stageNamed(parent.Name, before); index >= 0 {
		return r.visit(index)
	}
	if parent.Name == "scratch" {
		return nil
	}
	if !slices.Contains(r.needs.Images, parent) {
		if len(r.needs.Images) == maxImages {
			return &Error{Line: named.in.StartLine, Reason: fmt.Sprintf("the build uses more than %d images", maxImages)}
		}
		r.needs.Images, r.mentions = append(r.needs.Images, parent), append(r.mentions, nil)
	}
	at := slices.Index(r.needs.Images, parent)
	r.mentions[at] = append(r.mentions[at], named)
	return nil
}

// Rename makes a resolved file use another name for the image at this position of Needs.Images.
func (f *File) Rename(position int, name string) {
	for _, named := range f.mentions[position] {
		in := named.in
		switch in.keyword {
		case command.From:
			in.text = strings.Replace(in.text, " "+named.name, " "+name, 1)
			continue
		case command.Run: // A mount's last setting counts.
			in.Flags[named.flag] += ",from=" + name
		default:
			in.Flags = append(slices.DeleteFunc(in.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--from=") }), "--from="+name)
		}
		in.rewrite(in.arguments(), in.Attributes["json"])
	}
}

// read notes what an instruction needs, and returns the stages and images that it names.
func (r *resolver) read(in *instruction) (named []mention) {
	reaches := in.keyword == command.Onbuild
	switch in.keyword {
	case command.Copy, command.Add:
		from := in.flag("from")
		if from != "" {
			named = append(named, mention{in: in, name: from})
		}
		sources := in.arguments()
		for _, source := range sources[:max(len(sources)-1, 0)] {
			// The engine itself downloads a URL, and a variable may hold one.
			reaches = reaches || in.keyword == command.Add && (strings.ContainsAny(source, "$:") || strings.HasSuffix(source, ".git"))
			if from == "" && !strings.HasPrefix(source, "<<") && !strings.Contains(source, "://") {
				r.addSource(source)
			}
		}
	case command.Run:
		for i, flag := range in.Flags {
			if mount := parseMount(flag); mount["from"] != "" {
				named = append(named, mention{in: in, name: mount["from"], flag: i})
			} else if mount != nil && !slices.Contains([]string{"cache", "tmpfs", "secret", "ssh"}, mount["type"]) {
				r.addSource(cmp.Or(mount["source"], mount["src"], "."))
			}
		}
		network := cmp.Or(in.flag("network"), "default")
		r.needs.HostNetwork = r.needs.HostNetwork || network == "host"
		reaches = network != "default" && network != "none" || cmp.Or(in.flag("security"), "sandbox") != "sandbox" || in.flag("device") != ""
	}
	if reaches {
		r.needs.Reaches = append(r.needs.Reaches, in.Original)
	}
	return named
}

func (r *resolver) addSource(pattern string) {
	if strings.ContainsAny(pattern, "$\"'\\`") { // Only the builder knows what this comes to.
		pattern = "."
	}
	r.needs.Sources = append(r.needs.Sources, pattern)
}

// parseMount returns the settings of a --mount flag, and nil for any other flag.
func parseMount(flag string) map[string]string {
	list, ok := strings.CutPrefix(flag, "--mount=")
	if !ok {
		return nil
	}
	fields, _ := csv.NewReader(strings.NewReader(list)).Read()
	settings := map[string]string{}
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		settings[strings.ToLower(name)] = value
	}
	return settings
}

// IsolateCaches keeps the file's cache mounts, and the layers built with them, from every build of
// another scope, which must be a word of letters and digits.
func (f *File) IsolateCaches(scope string) {
	isolated := false
	for _, in := range f.instructions {
		for i, flag := range in.Flags {
			mount := parseMount(flag)
			if mount == nil || slices.Contains([]string{"", "bind", "tmpfs", "secret", "ssh"}, mount["type"]) {
				continue
			}
			id := cmp.Or(mount["id"], mount["target"], mount["dst"], mount["destination"])
			in.Flags[i] = fmt.Sprintf("%s,id=%s-%x", flag, scope, id)
			in.rewrite(in.arguments(), in.Attributes["json"])
			isolated = true
		}
	}
	// BuildKit leaves a cache mount out of a layer's key, but not the variables.
	for _, in := range f.instructions {
		if isolated && in.keyword == command.From {
			in.text = cmp.Or(in.text, in.Original) + "\nARG PINBOX_CACHE_" + scope + "=1"
		}
	}
}
