# shellcheck shell=bash
# Completion for each ibscope command. The options come from its --help.

_ibscope()
{
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	local options value='' words before='' i

	for ((i = 1; i < COMP_CWORD; i++)); do
		if [ "${COMP_WORDS[i]}" = -- ] && declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
			return
		fi
	done
	[ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	[ "$current" != = ] || current=
	options=$("${1/#\~/$HOME}" --help 2>/dev/null | grep -E '^  (-.,|   ) --')
	if [[ $previous == -* && $options =~ (" $previous, --"[^ ]+|" $previous")(" "|"[=")([A-Z]+) ]]; then
		value=${BASH_REMATCH[3]}
	fi
	case $previous/$value/$current in
	-C/NAME/* | --Ca/* | -d/NAME/* | --*-dev/*) words=$(ls /sys/class/infiniband 2>/dev/null) ;;
	--op/*) words='write send read atomic' ;;
	--skip/*) words='routes multicast counters sm' before=${current%"${current##*,}"} ;;
	*/BOOLEAN/*) words='true false' ;;
	*/FILE/*)
		compopt -o default 2>/dev/null
		words=
		;;
	*//-*) words=$(grep -oE '^.{6}--[[:alnum:]_-]+' <<<"$options" | cut -c 7-) ;;
	*//*)
		mapfile -t COMPREPLY < <(compgen -A hostname -- "$current")
		return
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -P "$before" -W "$words" -- "${current#"$before"}")
}

complete -F _ibscope ibdoctor ibexporter ibtop ibtracert perfquery rdma_lat rdma_mr_lat
