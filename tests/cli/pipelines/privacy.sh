# shellcheck shell=bash disable=SC2016
# Nothing that the archive writes is easier to read than what it came from.
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"
enter_open_folder

# sizes WHO PATH...: the sizes of the results that they can read there.
sizes() { readable_by "$@" | grep -ao '\b7770[0-9]\b' | sort -u | xargs; }

mkdir -p project/in/{team,mine} && cd project && chmod 750 in/team && chmod 700 in/mine || exit
syr2_log 77701:5 >in/open.log
holds 'archive archive history IN=in ARCHIVE=store OUT=out'
prints 77701 'sizes o out'

syr2_log 77701:5 77702:5 >in/team/a.log
fails 0 "chmod -R go+rX '$PWD/out'" 'archive archive history IN=in ARCHIVE=store OUT=out'
prints '' 'archive history ARCHIVE=store OUT=out 2>&1; sizes o out; true'
prints '77701 77702' 'sizes g out'

syr2_log 77701:5 77702:5 77703:5 >in/mine/a.log
echo 77704 >.env && ln -s .. in/up && ln -s ../.. in/mine/up
mkdir -m 700 ../vault && echo 77705 >../vault/key && ln -s ../../vault/key in/key
holds 'archive archive history IN=in ARCHIVE=store OUT=out 2>/dev/null && archive restore ARCHIVE=store OUT=back'
prints '77701 77702 77703 77705' 'sizes u store'
prints '77701 77702' 'sizes g store back out'
prints 77701 'sizes o store back out'
prints $'644\n600\n..' 'stat -c %a back/mine/a.log back/key && readlink back/up'
holds '! readable_by o store | grep -a mine'

# A folder that is already there may be more open than the stored one.
mkdir -p open/{team,mine}
prints $'640\n600' 'archive restore ARCHIVE=store OUT=open >/dev/null && stat -c %a open/{team,mine}/a.log'

# Closing a folder above IN closes what was stored from it.
chmod 700 .
holds 'archive IN=in ARCHIVE=store && archive restore ARCHIVE=store OUT=../back'
prints '' 'sizes o store ../back; sizes g store ../back; true'

# What is closed to us is not called damaged. Root would read it all the same.
unprivileged() { if ((EUID)); then "$@"; else setpriv --bounding-set=-dac_override,-dac_read_search "$@"; fi; }
chmod 0 store/runs/*1.tsv.gz
for target in verify history; do
    fails 2 'is closed to you' "unprivileged make -f '$ROOT/pipelines/archive.mk' $target ARCHIVE=store OUT=out"
done
