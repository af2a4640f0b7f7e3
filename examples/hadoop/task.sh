#!/usr/bin/env bash
# The mapper of job.sh. Each line of its input is a kind of work, --start=KEY and --stop=KEY.
# It fails, so that Hadoop tries it again, only if the work is not complete. Differences and
# rejected rows would be the same the next time, so they are output. Each line is one of these:
#
#   read, written, unchanged, rejected <TAB> a number of rows      from copy
#   key <TAB> the key of a rejected row                            from copy
#   missing, changed, extra <TAB> that row's line of JSON          from diff
#   count-from, count-to <TAB> a number of rows                    from count
#   done <TAB> 1                                                   last, for each line of input
set -euo pipefail

declare -a options from to
# shellcheck source=/dev/null
source ./rowscope-options

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A second attempt may run on another node, so it starts again and needs no saved state.
export XDG_STATE_HOME=$scratch

# Hadoop ends a task that is silent for mapreduce.task.timeout milliseconds. This reports until its
# input is closed, which happens when the task ends in any way.
report_status() {
    local seconds=$((${mapreduce_task_timeout:-600000} / 4000))
    while read -r -t "$((seconds > 0 ? seconds : 1))" || (($? > 128)); do
        echo "reporter:status:rowscope has run for $SECONDS s" >&2
    done
}
exec 3> >(report_status)

# run COMMAND OPTION... runs rowscope on the current range, and sets `code`.
run() {
    code=0
    rowscope "$@" "$start" "$stop" --full-scan --format jsonl \
        </dev/null >"$scratch/out" 2>"$scratch/err" 3>&- || code=$?
    cat "$scratch/err" >&2
}

# number NAME prints that field of the one line that rowscope printed.
number() { sed -E -n 's/.*"'"$1"'":([0-9]+).*/\1/p' "$scratch/out"; }

# Exit code 4 means that rows were rejected, or that the copy stopped after it had written some.
only_rejected() {
    ((code == 4)) && [[ $(number failed) == 0 && -s $scratch/rejects ]] &&
        ! grep -q '^rowscope: the copy is not complete' "$scratch/err"
}

copy_range() {
    rm -f "$scratch/rejects"
    run copy "${options[@]}" --rejects "$scratch/rejects"
    ((code == 0)) || only_rejected || exit "$code"
    for name in read written unchanged rejected; do
        printf '%s\t%s\n' "$name" "$(number "$name")"
    done
    ((code == 0)) || sed $'s/^/key\t/' "$scratch/rejects"
}

# Exit code 1 means that rows differ.
diff_range() {
    run diff "${options[@]}"
    ((code == 0)) || [[ $code == 1 && -s $scratch/out ]] || exit "$code"
    sed -E $'s/^\\{"kind":"([a-z]+)".*/\\1\t&/' "$scratch/out"
}

# Exit code 1 means that the range has no rows.
count_range() {
    run count "$@"
    ((code == 0)) || [[ $code == 1 && $(number rows) == 0 ]] || exit "$code"
    printf '%s\t%s\n' "$kind" "$(number rows)"
}

while IFS=$'\t' read -r kind start stop; do
    case $kind in
    copy) copy_range ;;
    diff) diff_range ;;
    count-from) count_range "${from[@]}" ;;
    count-to) count_range "${to[@]}" ;;
    *) echo "task.sh: '$kind' is not a kind of work" >&2 && exit 2 ;;
    esac
    printf 'done\t1\n'
done
