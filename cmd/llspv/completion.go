package main

import (
	"context"
	"fmt"
	"strings"
)

// bashCompletion asks the program for its flags and commands, and leaves file names to the shell.
const bashCompletion = `_llspv() {
  local word=${COMP_WORDS[COMP_CWORD]} asked=()
  [[ $word == -* ]] || (( COMP_CWORD == 1 )) || return
  (( COMP_CWORD > 1 )) && [[ ${COMP_WORDS[1]} != -* ]] && asked+=("${COMP_WORDS[1]}")
  [[ $word == -* ]] && asked+=(-)
  COMPREPLY=($(compgen -W "$("${COMP_WORDS[0]}" "${asked[@]}" --generate-bash-completion 2>/dev/null)" -- "$word"))
}
complete -o default -F _llspv llspv
`

const completionExamples = `Examples:
  source <(llspv completion bash)
  source <(llspv completion zsh)
  llspv completion fish | source`

func completionCommand() command {
	return command{
		name: "completion", inputs: "bash|zsh|fish", summary: "print the script that completes flags in a shell",
		details: func() string { return completionExamples }, run: printCompletion, trouble: 1,
	}
}

func printCompletion(_ context.Context, s *settings) error {
	var script string
	switch strings.Join(s.inputs, " ") {
	case "bash":
		script = bashCompletion
	case "zsh":
		script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion
	case "fish":
		script = fishCompletion(commands())
	default:
		return badUsage("completion needs the name of a shell").Hint("choose bash, zsh or fish")
	}
	return writeOutput(standardStream, []byte(script))
}

// askForCompletions ends the command line with which bashCompletion runs the program.
const askForCompletions = "--generate-bash-completion"

// completions lists the flags of a command if the last word starts one, and else the commands.
func completions(all []command, words []string) string {
	var names []string
	if len(words) > 0 && strings.HasPrefix(words[len(words)-1], "-") {
		chosen, _, _ := splitArgs(all, words)
		names = chosen.flagNames()
	} else {
		for _, c := range all[1:] {
			names = append(names, c.name)
		}
	}
	return strings.Join(names, "\n") + "\n"
}

// fishCompletion returns a rule for each command and each flag.
func fishCompletion(all []command) string {
	var script strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	rule := func(condition, what, description string) {
		fmt.Fprintf(&script, "complete -c llspv -n '%s' %s -d '%s'\n", condition, what, quote(description))
	}
	noCommand := "not __fish_seen_subcommand_from"
	for _, c := range all[1:] {
		noCommand += " " + c.name
	}
	for _, c := range all {
		condition := noCommand
		if c.name != "" {
			rule(noCommand, "-a "+c.name, c.summary)
			condition = "__fish_seen_subcommand_from " + c.name
		}
		for o := range c.options() {
			rule(condition, o.forFish(), o.usage)
		}
	}
	return script.String()
}

// forFish returns the arguments that describe the flag to fish's complete.
func (o *option) forFish() string {
	what := "-l " + o.name
	if len(o.name) == 1 {
		what = "-s " + o.name
	}
	if o.value != "" && !o.optional {
		what += " -r"
	}
	return what
}
