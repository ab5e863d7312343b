package main

import (
	"context"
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

func printCompletion(_ context.Context, s *settings) (err error) {
	var script string
	switch strings.Join(s.inputs, " ") {
	case "bash":
		script = bashCompletion
	case "zsh":
		script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion
	case "fish":
		script, err = newApp(commands(), s).ToFishCompletion()
		if err != nil {
			return err
		}
	default:
		return badUsage("completion needs the name of a shell").Hint("choose bash, zsh or fish")
	}
	return writeOutput(standardStream, []byte(script))
}
