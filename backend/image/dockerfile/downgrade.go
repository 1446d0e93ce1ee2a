package dockerfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
)

// runScript runs its argument as a file, so that its #! line counts.
const runScript = `f=/tmp/.heredoc; printf %s "$0" >$f && chmod +x $f && $f; code=$?; rm -f $f; exit $code`

// Downgrade rewrites here-documents and COPY --link for builders older than Docker 23's, and
// returns the files that the context then needs, by path.
func (f *File) Downgrade() (map[string]string, error) {
	files := map[string]string{}
	// A stage starts with the shell of the stage that it is built on, and of no other.
	var shell []string
	stage, shells := "", map[string][]string{}
	for _, in := range f.instructions {
		switch {
		case in.keyword == command.From:
			words := append(in.arguments(), "", "")
			shells[stage] = shell
			stage, shell = strings.ToLower(words[2]), shells[strings.ToLower(words[0])]
		case in.keyword == command.Shell:
			shell = in.arguments()
		case in.keyword == command.Run && len(in.Heredocs) > 0:
			in.rewrite(heredocCommand(in, shell), true)
		case in.keyword == command.Copy || in.keyword == command.Add:
			flags := len(in.Flags)
			in.Flags = slices.DeleteFunc(in.Flags, func(flag string) bool { return flag == "--link" || strings.HasPrefix(flag, "--link=") })
			arguments := in.arguments()
			for _, heredoc := range in.Heredocs {
				if heredoc.Expand && strings.Contains(heredoc.Content, "$") {
					return nil, &Error{Line: in.StartLine, Reason: `this engine cannot expand variables in a copied here-document: quote its name, as in <<"EOF", or use RUN cat`}
				}
				path := fmt.Sprintf(".pinbox.heredoc/%d/%s", len(files), strings.ReplaceAll(heredoc.Name, "/", "_"))
				files[path] = content(heredoc)
				if at := slices.IndexFunc(arguments, func(word string) bool { return strings.Contains(word, "<<") }); at >= 0 {
					arguments[at] = path
				}
			}
			if len(in.Heredocs) > 0 || len(in.Flags) < flags {
				in.rewrite(arguments, in.Attributes["json"])
			}
		case len(in.Heredocs) > 0:
			return nil, &Error{Line: in.StartLine, Reason: "this engine cannot use a here-document in " + in.Value}
		}
		in.Heredocs = nil
	}
	return files, nil
}

func heredocCommand(in *instruction, shell []string) []string {
	script := in.Next.Value
	if only, _ := parser.ParseHeredoc(script); only != nil && len(in.Heredocs) == 1 {
		script = content(in.Heredocs[0])
		if strings.HasPrefix(script, "#!") {
			return []string{"/bin/sh", "-c", runScript, script}
		}
	} else {
		for _, heredoc := range in.Heredocs {
			script += "\n" + heredoc.Content + heredoc.Name
		}
	}
	if shell == nil {
		shell = []string{"/bin/sh", "-c"}
	}
	return append(slices.Clone(shell), script)
}

func content(heredoc parser.Heredoc) string {
	if heredoc.Chomp {
		return parser.ChompHeredocContent(heredoc.Content)
	}
	return heredoc.Content
}
