#!/usr/bin/env bash
# Runs `rowscope copy` or `rowscope diff` as a Hadoop Streaming job, with a task for each region.
set -euo pipefail

say() { printf 'job.sh: %s\n' "$*" >&2; }
refuse() { say "$*" && exit 2; }

if (($# < 2)) || [[ $1 != copy && $1 != diff ]]; then
    refuse "usage: job.sh copy|diff FOLDER -c TARGET -t TABLE [OPTION...]; see README.md"
fi
command=$1 folder=${2%/}
shift 2

streaming_jars=("${HADOOP_HOME-}"/share/hadoop/tools/lib/hadoop-streaming-*.jar)
streaming_jar=${STREAMING_JAR:-${streaming_jars[0]}}
[[ -f $streaming_jar ]] || refuse "hadoop-streaming.jar was not found; set STREAMING_JAR"

# Each task gets these files in its working folder.
shipped=$(mktemp -d)
trap 'rm -rf "$shipped"' EXIT
cp "$(dirname "$0")/task.sh" "$shipped/rowscope-task.sh"

declare -A given=()
options=() settings=()
while (($#)); do
    case $1 in
    -c) set -- --connect "${@:2}" && continue ;;
    -t) set -- --table "${@:2}" && continue ;;
    -s) set -- --scheme "${@:2}" && continue ;;
    --write | --values-only) options+=("$1") && shift && continue ;;
    -D | --connect | --table | --scheme | --to | --to-table | --to-scheme) ;;
    --written | --zone | --rate) ;;
    *) refuse "'$1' is not one of the options in README.md" ;;
    esac
    (($# > 1)) || refuse "$1 needs a value"
    given[$1]=$2
    if [[ $1 == -D ]]; then
        settings+=(-D "$2")
    elif [[ $1 == *scheme && -f $2 ]]; then
        cp -- "$2" "$shipped/rowscope-${1#--}"
        options+=("$1=./rowscope-${1#--}")
    else
        options+=("$1=$2")
    fi
    shift 2
done
has() { [[ ${given[$1]+yes} ]]; }

if ! has --connect || ! has --table; then
    refuse "give -c and -t"
elif has --to-scheme && ! has --scheme; then
    refuse "with --to-scheme, give -s too, so that every task reads the keys in the same way"
fi
from=("--connect=${given[--connect]}" "--table=${given[--table]}")
to=("--connect=${given[--to]-${given[--connect]}}" "--table=${given[--to-table]-${given[--table]}}")

# Under a new key, a range's extra rows could be anywhere in the other table. So both are counted.
counts=false
if [[ $command == diff && ${from[*]} != "${to[*]}" ]] && has --to-scheme; then
    ! has --written || refuse "diff cannot take --written with --to-scheme, because it must count all rows"
    counts=true
fi

# list_tasks KIND OPTION... prints a line for each region: KIND, --start=KEY and --stop=KEY, with
# tabs between them. rowscope prints a tab, a backslash or a high byte of a key as \xNN, and reads
# it so too. The first two steps of sed undo what JSON adds to that.
list_tasks() {
    rowscope regions "${@:2}" --format jsonl --metrics off |
        sed -E -e 's/\\"/\\\\x22/g' -e 's/\\\\/\\/g' \
            -e 's/^.*"start":"([^"]*)","end":"([^"]*)".*$/'"$1"$'\t--start=\\1\t--stop=\\2/'
}
tasks=$(
    list_tasks "$command" "${from[@]}" || exit
    if $counts; then list_tasks count-from "${from[@]}" && list_tasks count-to "${to[@]}"; fi
)

# An empty range checks the options before the job starts, and a copy creates its table here.
(cd "$shipped" && rowscope "$command" "${options[@]}" --start '\x00' --stop '\x00' 2>&1 >/dev/null |
    sed '/^rowscope: \(this reads\|there are no rows to compare\)/d' >&2)

declare -p options from to >"$shipped/rowscope-options"
files=$(printf 'file://%s,' "$shipped"/*)
if ! hadoop fs -put - "$folder.tasks" <<<"$tasks" ||
    ! hadoop jar "$streaming_jar" \
        -D "mapreduce.job.name=rowscope $command ${given[--table]}" \
        -D mapreduce.map.speculative=false \
        -D mapreduce.job.reduces=0 \
        -D mapreduce.input.lineinputformat.linespermap=1 \
        -D stream.map.input.ignoreKey=true \
        "${settings[@]}" \
        -files "${files%,}" \
        -inputformat org.apache.hadoop.mapred.lib.NLineInputFormat \
        -input "$folder.tasks" -output "$folder" \
        -mapper 'bash rowscope-task.sh' >&2; then
    say "the job failed, so the $command is not complete; run it again with a new FOLDER"
    exit 3
fi

# Each line of the job's output is a tag, a tab and a value; task.sh lists the tags.
hadoop fs -cat "$folder/part-*" | awk -F '\t' -v command="$command" -v counts="$counts" \
    -v tasks="$(wc -l <<<"$tasks")" '
    function say(text) { print "job.sh: " text | "cat >&2" }
    function whole(number) { return sprintf("%.0f", number) }
    $1 == "key" { print $2; next }
    $1 ~ /^(missing|changed|extra)$/ { print $2; sum[$1]++; next }
    { sum[$1] += $2 }
    END {
        if (sum["done"] != tasks) {
            say("only " whole(sum["done"]) " of " whole(tasks) " tasks left a result")
            exit 3
        }
        if (command == "copy") {
            say(whole(sum["read"]) " rows read: " whole(sum["written"]) " written, " \
                whole(sum["unchanged"]) " unchanged and " whole(sum["rejected"]) " rejected")
            exit sum["rejected"] ? 4 : 0
        }
        if (counts == "true") {
            say("the first table has " whole(sum["count-from"]) " rows, and the other " \
                whole(sum["count-to"]))
            sum["extra"] = sum["count-to"] - (sum["count-from"] - sum["missing"])
        }
        if (sum["extra"] < 0)
            say("the other table lacks " whole(-sum["extra"]) " more: some rows have the same " \
                "new key, or a table changed while the job ran")
        say(whole(sum["missing"]) " missing, " whole(sum["changed"]) " changed and " \
            whole(sum["extra"] > 0 ? sum["extra"] : 0) " extra")
        exit sum["missing"] || sum["changed"] || sum["extra"] ? 1 : 0
    }'
