# shellcheck shell=bash
# Bash completion for dwarfbench. It asks the program for its commands, options, workloads and variants, so it keeps no
# list of its own. Source this file, or let bash-completion find the installed copy.

# The first words of the indented lines of a help text or a listing.
_dwarfbench_entries() { "$@" 2>/dev/null | awk '/^  +[a-z][a-z_]*(  |$)/ && !/^     / { print $1 }'; }

_dwarfbench_workloads() { "$1" list 2>/dev/null | awk -F'[/ ]' '/^[a-z]/ { print $1; print $2 }'; }

# The variants or the parameters of the workloads that the line names, or else of all.
_dwarfbench_details() {
  local word all named=()
  all=$(_dwarfbench_workloads "$1")
  for word in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do [[ $'\n'$all$'\n' != *$'\n'"$word"$'\n'* ]] || named+=("$word"); done
  # shellcheck disable=SC2206 # names hold no spaces
  ((${#named[@]} > 0)) || named=($all)
  "$1" list "${named[@]}" 2>/dev/null | awk -v option="$2" '
    option == "--set" && $1 == "--set" { print $2 "=" }
    option == "--variant" && /^  [a-z]/ { print $1 }'
}

# The words that may follow an option, given the command's help. Fails if the option takes no value.
_dwarfbench_values() {
  local program=$1 option=$2 help=$3 type
  type=$(sed -nE "s/^ +(-[a-z]( [A-Z]+)?, *)?$option(, *--[a-z-]+)? ([^ ]+).*/\\4/p" <<<"$help")
  case $option:$type in
    *:) return 1 ;;
    --set:* | --variant:*) _dwarfbench_details "$program" "$option" ;;
    --format:NAME) tr -d '\n' <<<"$help" | sed -E 's/.*of the input files: ([a-z0-9, ]*).*/\1/' | tr -d , ;;
    *:[a-z]*\|*) tr '|' ' ' <<<"$type" ;;
  esac
}

_dwarfbench() {
  local program=${1/#\~\//$HOME/} word=$2 previous=$3 command=("${COMP_WORDS[1]}") help words=
  if [[ $previous == = ]]; then # bash splits --size=large into three words
    previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $previous == --* ]] || { COMPREPLY=() && return; }
  fi
  [[ ${command[0]} != assignment || $COMP_CWORD -le 2 ]] || command+=("${COMP_WORDS[2]}")
  ((COMP_CWORD > 1)) || command=()
  help=$("$program" "${command[@]}" --help 2>/dev/null)

  if [[ $previous =~ ^--?[a-z-]+$ ]] && words=$(_dwarfbench_values "$program" "$previous" "$help"); then
    :
  elif [[ $word == -* ]]; then
    words=$(sed -nE 's/^ +(-[a-z]( [A-Z]+)?, *)?(--[a-z-]+).*/\3/p' <<<"$help")
  else
    case "$COMP_CWORD ${command[*]}" in
      '1 ' | '2 assignment') words=$(_dwarfbench_entries echo "$help") ;;
      '3 assignment list') ;;
      *' list' | *' run' | *' tune' | *' generate') words=$(_dwarfbench_workloads "$program") ;;
      *' explain') words="$(_dwarfbench_workloads "$program") $(_dwarfbench_entries "$program" explain | sed 1d)" ;;
      '2 grade' | '3 assignment '*) words=$("$program" assignment list 2>/dev/null | awk 'NR > 1 { print $1 }') ;;
    esac
  fi
  # shellcheck disable=SC2207 # bash 3.2 has no mapfile
  COMPREPLY=($(compgen -W "$words" -- "$word" | sort -u))
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

# Where nothing is offered, bash completes file names.
complete -o default -F _dwarfbench dwarfbench
