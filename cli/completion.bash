# shellcheck shell=bash
# Completion for heddle. It asks the command, so it knows a user's own policies and machines too.

# _heddle_listed COMMAND HEADING: the names under a heading of heddle list.
_heddle_listed() {
  "$1" list | awk -v heading="$2" '/^[A-Z]/ { under = $1 == heading } under && /^  / { print $1 }'
}

# _heddle_values COMMAND KEY: the words that the key's comment lists last, as in "(gto, lrr or two_level)".
_heddle_values() {
  "$1" config | awk -F '[][ ]' -v key="$2" '/^\[/ { section = $2 } /^#/ { comment = $0 }
    /^[a-z]/ && section "." $1 == key && sub(/.*\(/, "", comment) && comment ~ /^[a-z0-9_]+(,| or) / {
      sub(/( or [0-9]+ to [0-9]+)?\)$/, "", comment); gsub(/,| or /, " ", comment); print comment }'
}

_heddle() {
  local heddle=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} choices=
  command -v "$heddle" >/dev/null || heddle=heddle
  command -v "$heddle" >/dev/null || return 0
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$heddle" --help | awk 'listed && /^  [a-z]/ { print $1 } /^Subcommands/ { listed = 1 }')"
  elif [[ $command == cc || " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    return
  elif [[ $before == = || ${COMP_WORDS[COMP_CWORD]} == = ]]; then # bash splits KEY=VALUE into three words
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    choices=$(_heddle_values "$heddle" "$before")
    word=${word#=}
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
      synth) choices=$(_heddle_listed "$heddle" Verilog && _heddle_listed "$heddle" Workloads) ;;
    esac
    [[ -z $choices ]] || choices+=$'\n'$(compgen -f -- "$word" | grep -E '^[[:alnum:]_./-]+$')
    compopt -o filenames 2>/dev/null
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _heddle heddle
