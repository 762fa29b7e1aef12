# shellcheck shell=bash disable=SC2016
# make check-archive: random changes to a folder, with an archive run after each few. The folder is
# the model. MODEL_SEED and MODEL_STEPS choose another or a longer walk.
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"
RANDOM=${MODEL_SEED:-1}
enter_open_folder

NAMES=(a.log b.log 'c d' one two one/a.log one/e two/a.log two/deep/f)
MODES=(600 640 644 644 700 750 755 755)
FOLDER_MODES=(700 750 755 755 711)
written=0

# Each row has a size of its own, by which we can find it wherever it goes.
row() {
    syr2_log "$((7700000 + ++written)):$((RANDOM + 1))"
}

# Makes way for a file of this name, so that files become folders and folders files.
clear_path() {
    local above=$1
    while above=${above%/*} && [[ $above != in ]]; do [[ -d $above && ! -L $above ]] || rm -f "$above"; done
    rm -rf "$1" && mkdir -p "${1%/*}"
}

change() {
    local path=in/${NAMES[RANDOM % ${#NAMES[@]}]} other=in/${NAMES[RANDOM % ${#NAMES[@]}]}
    local mode=${MODES[RANDOM % ${#MODES[@]}]} folder_mode=${FOLDER_MODES[RANDOM % 5]} kind=$((RANDOM % 12))
    [[ -e $path && $(realpath "$path") == "$PWD/$path" ]] || kind=0
    case $kind in
    0) clear_path "$path" && row >"$path" ;;
    1) clear_path "$path" && row >"$path" && touch -d '2 years ago' "$path" ;;
    2 | 3 | 4) [[ ! -f $path ]] || row >>"$path" ;;
    5) mv "$path" moving && clear_path "$other" && mv moving "$other" ;;
    6) mv "$path" moving && { mv -T "$other" "$path" 2>/dev/null; clear_path "$other"; } && mv moving "$other" ;;
    7) clear_path "$other" && ln -srn "$path" "$other" ;;
    8 | 9) if [[ -d $path ]]; then chmod "$folder_mode" "$path"; else chmod "$mode" "$path"; fi ;;
    10) [[ ! -f $path ]] || { mv -f "$path" "$path.1" && row >"$path"; } ;;
    11) chmod "$folder_mode" in ;;
    esac
}

# Type, mode, time, link text and checksum of everything in the folder.
facts() (
    cd "$1" && { find . -mindepth 1 -type d -printf '%p %m\n' -o -type l -printf '%p -> %l\n' \
        -o -printf '%p %m %T@\n' && find . -type f -exec sha256sum {} +; } | sort
)

rows_open_to() {
    readable_by "$@" | grep -ao '77[0-9]\{5\}' | sort -u
}

# All that is in the folder comes back as it is, and nothing comes back that never was.
restores_the_model() {
    rm -rf back && archive restore ARCHIVE=store OUT=back >/dev/null 2>said || return
    facts in | tee -a ever | comm -23 - <(facts back) | grep . && return 1
    ! facts back | grep '^[0-9a-f]\{64\} ' | grep -vxFf ever
}

shows_nothing_private() {
    local who
    for who in g o; do
        comm -23 <(rows_open_to u in) <(rows_open_to "$who" in) | comm -12 - <(rows_open_to "$who" store back out) |
            grep . && return 1
    done
    return 0
}

mkdir in && row >in/a.log
for ((step = 1; step <= ${MODEL_STEPS:-14}; step++)); do
    for _ in 1 2 3 4; do change; done
    # The first steps lie far back. A prune takes what they left, so that is first appended to.
    when=$((step < 6 ? 400 - step : 0))
    ((step != 6)) || find in -type f -exec bash -c 'for file; do echo >>"$file"; done' _ {} +
    prints '' "archive IN=in ARCHIVE=store DATE='$when days ago' 2>&1 # step $step"
    ((step < 6 || step % 3)) || holds 'archive prune ARCHIVE=store KEEP=365d'
    holds "archive verify ARCHIVE=store # step $step"
    holds "archive history ARCHIVE=store OUT=out 2>said || grep -qE 'Error 1|holds no benchmark results' said # step $step"
    holds "restores_the_model # step $step"
    holds "shows_nothing_private # step $step"
done
