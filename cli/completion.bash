# shellcheck shell=bash
# Completion for heddle. It asks the command, so it knows a user's own policies and machines too.

# _heddle_listed COMMAND HEADING: the names under a heading of heddle list.
_heddle_listed() {
  "$1" list | awk -v heading="$2" '/^[A-Z]/ { under = $1 == heading } under && /^  / { print $1 }'
}

_heddle() {
  local heddle=$1 word=$2 before=$3 command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$heddle" --help | awk 'listed && /^  [a-z]/ { print $1 } /^Subcommands/ { listed = 1 }')"
  elif [[ $command == cc || " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    return
  elif [[ $before == -s ]]; then
    choices=$("$heddle" config | awk -F '[][ ]' '/^\[/ { section = $2 } /^[a-z]/ { print section "." $1 "=" }')
    compopt -o nospace 2>/dev/null
  elif [[ $before == -c ]]; then
    choices=$(_heddle_listed "$heddle" Machines)
  elif [[ $word == -* ]]; then
    choices=$("$heddle" "$command" --help 2>/dev/null | awk '/^  -/ { gsub(",", " ", $1); print $1 }')
  elif [[ $before != -* || $before == --functional || $before == --slurm ]]; then
    case $command in
      run | advise) choices=$(_heddle_listed "$heddle" Workloads) ;;
      sweep) choices=$(_heddle_listed "$heddle" Studies) ;;
      synth) choices=$(_heddle_listed "$heddle" Verilog) ;;
    esac
    [[ -z $choices ]] || choices+=$'\n'$(compgen -f -- "$word" | grep -E '^[[:alnum:]_./-]+$')
    compopt -o filenames 2>/dev/null
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _heddle heddle
