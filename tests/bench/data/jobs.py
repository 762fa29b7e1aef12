"""The jobs that `make bench` times: our command, the peers' commands, and how to read each answer.

Every command runs in the folder of inputs and writes to standard output, which goes to a file.
An answer is a list of numbers that a shell command prints from that file.
"""

import shlex
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Contender:
    name: str
    command: str
    answer: str


@dataclass(frozen=True)
class Job:
    name: str
    input: str
    target: float  # the least ratio of the best peer's time to ours
    ours: Contender
    peers: list[Contender] = field(default_factory=list)


def sums(*columns: str) -> str:
    """The row count and these columns' sums, from CSV with a header and no quoted commas."""
    adds = "; ".join(f's[{i}] += $at["{column}"]' for i, column in enumerate(columns))
    prints = ", ".join(f"s[{i}]" for i in range(len(columns)))
    return (
        "awk -F, -v OFMT=%.9e 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next } "
        f"{{ {adds} }} END {{ print NR - 1, {prints} }}'"
    )


def duckdb(query: str, answer: str) -> Contender:
    copy = f"COPY ({query}) TO '/dev/stdout' (HEADER)"
    return Contender("DuckDB", f"duckdb -c {shlex.quote(copy)}", answer)


def polars(frame: str, answer: str) -> Contender:
    program = f"import sys, polars as pl; {frame}.collect(engine='streaming').write_csv(sys.stdout)"
    return Contender("Polars", f"python -c {shlex.quote(program)}", answer)


def mawk(options: str, program: str, file: str, answer: str) -> Contender:
    return Contender("mawk", f"mawk {options} {shlex.quote(program)} {file}", answer)


def filter_loops(name: str, file: str) -> Job:
    share, function = "Exclusive Coverage armclang_5 (%)", "Source Function"
    answer = sums("loops", "coverage_pct") + " | cut -d' ' -f2-"
    return Job(
        name,
        file,
        3,
        Contender("flopkit", f"loopfilt --min-cov 1 {file} | flopsum --format csv", answer),
        [
            polars(
                f"pl.scan_csv('{file}', separator='\\t', null_values='NA')"
                f".filter(pl.col('{share}') >= 1).group_by('{function}')"
                f".agg(loops=pl.len(), coverage_pct=pl.sum('{share}'))",
                answer,
            ),
            duckdb(
                f'SELECT "{function}", count(*) loops, sum("{share}") coverage_pct FROM '
                f"read_csv('{file}', sep='\t', nullstr='NA') WHERE \"{share}\" >= 1 GROUP BY 1",
                answer,
            ),
            mawk(
                "-F'\\t' -v OFS=, -v OFMT=%.2f",
                "NR > 1 && $5 >= 1 { n[$3]++; s[$3] += $5 } END "
                '{ print "function,loops,coverage_pct"; for (f in n) print f, n[f], s[f] }',
                file,
                answer,
            ),
        ],
    )


def tidy_log() -> Job:
    answer = sums("n", "time_us")
    return Job(
        "csvnorm",
        "hipblas.log",
        2,
        Contender("flopkit", "csvnorm hipblas.log", answer),
        [
            duckdb(
                'SELECT function, a_type, uplo, N n, "hipblas-Gflops" gflops, "hipblas-GB/s" gbps, '
                "\"hipblas-us\" time_us FROM read_csv('hipblas.log', all_varchar=true, "
                "header=true) WHERE function != 'function'",
                answer,
            ),
            mawk(
                "-F, -v OFS=,",
                'BEGIN { print "function,type,uplo,n,gflops,gbps,time_us" } '
                '$1 != "function" { print $1, $2, $7, $8, $13, $14, $15 }',
                "hipblas.log",
                answer,
            ),
        ],
    )


def group(name: str, file: str, key: str, count: str | None, totals: dict[str, str]) -> Job:
    """`totals` maps each summed output column to its input column."""
    answer = sums(*filter(None, [count]), *totals)
    count = count or "rows"
    in_sql = ", ".join(f"sum({column}) {total}" for total, column in totals.items())
    in_polars = ", ".join(f"{total}=pl.sum('{column}')" for total, column in totals.items())
    return Job(
        name,
        file,
        2,
        Contender("flopkit", f"flopsum --by {key} --format csv {file}", answer),
        [
            duckdb(
                f"SELECT {key}, count(*) \"{count}\", {in_sql} FROM '{file}' GROUP BY 1", answer
            ),
            polars(
                f"pl.scan_csv('{file}').group_by('{key}').agg({count}=pl.len(), {in_polars})",
                answer,
            ),
        ],
    )


def measure_devices() -> Job:
    """Each peer sorts a GPU's spans once, and takes five unions with running maxima."""
    answer = sums("span_s", "busy_s", "compute_s", "comm_s", "copy_s")
    classes = {"compute_s": ("gemm", "sum"), "comm_s": ("comm",), "copy_s": ("set",)}
    classes["either_s"] = classes["compute_s"] + classes["comm_s"]
    classes["busy_s"] = classes["either_s"] + classes["copy_s"]
    ends = {name: f"if(class IN {list(among)}, end_ns, 0)" for name, among in classes.items()}
    parts = ", ".join(
        f"greatest({end} - greatest(start_ns, max({end}) OVER earlier), 0) {name}"
        for name, end in ends.items()
    )
    totals = ", ".join(f"sum({name}) / 1e9 {name}" for name in classes)
    query = (
        f"SELECT device, (max(end_ns) - min(start_ns)) / 1e9 span_s, {totals} FROM (SELECT "
        f"split_part(lane, ' stream', 1) device, start_ns, end_ns, {parts} FROM 'gpus.csv' WINDOW "
        "earlier AS (PARTITION BY device ORDER BY start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND "
        "1 PRECEDING)) GROUP BY 1"
    )
    program = f"""import sys, polars as pl
start, end = pl.col('start_ns'), pl.col('end_ns')
def union(among):
    ends = end * pl.col('class').is_in(among)
    return (ends - pl.max_horizontal(start, ends.cum_max().shift())).clip(0).sum() / 1e9
words = {{'lane': pl.Categorical, 'class': pl.Categorical}}
spans = pl.scan_csv('gpus.csv', schema_overrides=words).drop('name').collect(engine='streaming')
lanes = spans['lane'].unique()
pl.concat(pl.collect_all([
    spans.lazy().filter(pl.col('lane').is_in([l for l in lanes if l.startswith(gpu + ' ')]))
    .drop('lane').sort('start_ns').select(device=pl.lit(gpu), span_s=(end.max() - start.min()) / 1e9,
    **{{name: union(list(among)) for name, among in {classes}.items()}})
    for gpu in {{lane.split(' stream')[0] for lane in lanes}}])).write_csv(sys.stdout)"""
    ours = Contender("flopkit", "flopsum --devices --format csv gpus.csv", answer)
    in_polars = Contender("Polars", f"python -c {shlex.quote(program)}", answer)
    return Job("devices", "gpus.csv", 2, ours, [duckdb(query, answer), in_polars])


def write_gzip() -> Job:
    answer = "zcat | " + sums("time_us")
    ours = Contender("flopkit", "csvnorm -o tidy.gz hipblas.log && cat tidy.gz", answer)
    pigz = Contender(
        "pigz", "csvnorm hipblas.log | pigz >tidy.gz && sync tidy.gz && cat tidy.gz", answer
    )
    return Job("gzip-write", "hipblas.log", 1.5, ours, [pigz])


def sum_own_gzip() -> Job:
    job = group("gzip-sum", "own_results.csv.gz", "function", "rows", RESULT_SUMS)
    return replace(job, target=4, peers=job.peers[:1])


def sort_results(name: str, top: int | None) -> Job:
    answer = "head -n 101 | " + sums("time_us")
    option, limit, head = (f"--top {top}", f"LIMIT {top}", f".head({top})") if top else ("",) * 3
    columns = "source,line,producer,device,function,type,impl,n,uplo,time_us,status"
    command = f"csvnorm --sort -time_us {option} --columns {columns} results.csv"
    return Job(
        name,
        "results.csv",
        2,
        Contender("flopkit", command, answer),
        [
            duckdb(f"FROM 'results.csv' ORDER BY time_us DESC {limit}", answer),
            polars(f"pl.scan_csv('results.csv').sort('time_us', descending=True){head}", answer),
        ],
    )


def compare_loops() -> Job:
    """Two spellings of one path, or a peer would read the file only once."""
    answer = sums("old", "new")
    old, new = ("old", "loops.csv"), ("new", "./loops.csv")
    side = "(SELECT function, sum(time_s) \"{}\" FROM '{}' GROUP BY 1)"
    frame = "pl.scan_csv('{1}').group_by('function').agg({0}=pl.sum('time_s'))"
    query = (
        f'SELECT *, "new" / "old" ratio FROM {side.format(*old)} '
        f"FULL JOIN {side.format(*new)} USING (function)"
    )
    joined = (
        f"{frame.format(*old)}.join({frame.format(*new)}, on='function', how='full', "
        "coalesce=True).with_columns(ratio=pl.col('new') / pl.col('old'))"
    )
    ours = Contender("flopkit", "flopsum --baseline loops.csv --format csv loops.csv", answer)
    return Job(
        "loops-baseline", "loops.csv", 2, ours, [duckdb(query, answer), polars(joined, answer)]
    )


CASE = ["function", "type", "n", "threads"]
CASE_SQL = ", ".join(CASE)


def list_cases() -> Job:
    answer = sums("repeats", "min_us", "median_us", "spread_pct")
    query = (
        f"SELECT {CASE_SQL}, repeats, min_us, q[2] median_us, 100 * (q[3] - q[1]) / q[2] spread_pct "
        f"FROM (SELECT {CASE_SQL}, count(*) repeats, min(time_us) min_us, quantile_cont(time_us, "
        "[0.25, 0.5, 0.75]) q FROM 'repeats.csv' GROUP BY ALL) ORDER BY ALL"
    )
    time = "pl.col('time_us')"
    frame = (
        f"pl.scan_csv('repeats.csv').group_by({CASE}).agg(repeats=pl.len(), min_us={time}.min(), "
        f"median_us={time}.median(), spread_pct=100 * ({time}.quantile(0.75, 'linear') - "
        f"{time}.quantile(0.25, 'linear')) / {time}.median()).sort({CASE})"
    )
    ours = Contender("flopkit", "flopsum --cases --format csv repeats.csv", answer)
    return Job("cases", "repeats.csv", 2, ours, [duckdb(query, answer), polars(frame, answer)])


def medians(file: str, name: str) -> tuple[str, str]:
    """Each case's median time, in SQL and in Polars."""
    return (
        f"(SELECT {CASE_SQL}, median(time_us) \"{name}\" FROM '{file}' GROUP BY ALL)",
        f"pl.scan_csv('{file}').group_by({CASE}).agg({name}=pl.median('time_us'))",
    )


def compare_runs() -> Job:
    """The peers only divide the medians. flopsum also runs a rank test on each case."""
    answer = sums("old", "new", "ratio")
    old, new = medians("old.csv", "old"), medians("new.csv", "new")
    query = (
        f'SELECT *, "new" / "old" ratio FROM {old[0]} FULL JOIN {new[0]} USING ({CASE_SQL}) '
        "ORDER BY ratio DESC"
    )
    frame = (
        f"{old[1]}.join({new[1]}, on={CASE}, how='full', coalesce=True)"
        ".with_columns(ratio=pl.col('new') / pl.col('old')).sort('ratio', descending=True)"
    )
    command = "flopsum --baseline old.csv --format csv new.csv || test $? = 1"
    peers = [duckdb(query, answer), polars(frame, answer)]
    return Job("baseline", "old.csv new.csv", 2, Contender("flopkit", command, answer), peers)


def scale_results() -> Job:
    answer = sums("speedup", "efficiency_pct")
    in_sql, in_polars = medians("repeats.csv", "us")
    query = (
        "SELECT *, 100 * speedup / threads efficiency_pct FROM (SELECT *, first(us) OVER (PARTITION "
        f"BY function, type, n ORDER BY threads) / us speedup FROM {in_sql}) ORDER BY ALL"
    )
    frame = (
        f"{in_polars}.sort({CASE}).with_columns(speedup=pl.first('us').over({CASE[:-1]}) / "
        "pl.col('us')).with_columns(efficiency_pct=100 * pl.col('speedup') / pl.col('threads'))"
    )
    ours = Contender("flopkit", "flopsum --scaling threads --format csv repeats.csv", answer)
    return Job("scaling", "repeats.csv", 2, ours, [duckdb(query, answer), polars(frame, answer)])


def judge_history(name: str, file: str) -> Job:
    """The peers only hold each night against the median of the 30 before it."""
    answer = sums("time_us")
    query = (
        "SELECT *, time_us > 1.05 * usual_us slower FROM (SELECT *, median(time_us) OVER (PARTITION "
        f"BY machine, {CASE_SQL} ORDER BY date ROWS BETWEEN 30 PRECEDING AND 1 PRECEDING) usual_us "
        f"FROM '{file}')"
    )
    frame = (
        f"pl.scan_csv('{file}').with_columns(usual_us=pl.col('time_us').rolling_median(30, "
        f"min_samples=1).shift().over({['machine', *CASE]}, order_by='date'))"
        ".with_columns(slower=pl.col('time_us') > 1.05 * pl.col('usual_us'))"
    )
    ours = Contender("flopkit", f"flopsum --history --format csv {file} || test $? = 1", answer)
    return Job(name, file, 2, ours, [duckdb(query, answer), polars(frame, answer)])


def merge_logs() -> Job:
    program = (
        'BEGIN { print "m,n,k,flops" } { s[$2 "," $4 "," $6] += $7 } '
        'END { for (shape in s) printf "%s,%.0f\\n", shape, s[shape] }'
    )
    answer = "grep -v '^,' | " + sums("flops")
    peer = f"LC_ALL=C grep -h '^ flops .* x ' cp2k/*.out | mawk {shlex.quote(program)}"
    ours = Contender("flopkit", "flopsum --format csv cp2k/*.out", answer)
    return Job("cp2k", "cp2k", 2, ours, [Contender("grep|mawk", peer, answer)])


def events_in(file: str) -> str:
    """A picture has no sum to read, so count its input's events with the same reader."""
    count = f"svgtrace --format csv {file} | tail -n +2 | wc -l"
    return f"test $(wc -c) -le 2000000 && {count}"


def draw_events() -> Job:
    script = (
        "set terminal svg size 1200,800; set datafile separator ','; set style fill solid noborder;"
        "plot 'events.csv' skip 1 using 4:1:4:5:($1-0.4):($1+0.4) with boxxyerror notitle"
    )
    gnuplot = Contender("gnuplot", f"gnuplot -e {shlex.quote(script)}", "grep -c '<polygon'")
    ours = Contender("flopkit", "svgtrace events.csv", events_in("events.csv"))
    return Job("timeline", "events.csv", 20, ours, [gnuplot])


def draw_json() -> Job:
    query = (
        "SELECT count(dur) FROM read_json('trace.json', format='array', "
        "columns={name: 'VARCHAR', pid: 'BIGINT', tid: 'BIGINT', ts: 'DOUBLE', dur: 'DOUBLE'})"
    )
    ours = Contender("flopkit", "svgtrace trace.json", events_in("trace.json"))
    return Job("json", "trace.json", 2, ours, [duckdb(query, "tail -n 1")])


def draw_medians(name: str, options: str, keys: str) -> Job:
    """The peer draws nothing: it only finds the median and range behind each mark."""
    query = (
        f"SELECT {keys}, median(time_us), min(time_us), max(time_us) FROM 'results.csv' "
        "WHERE status = 'ok' GROUP BY ALL ORDER BY ALL"
    )
    ours = Contender("flopkit", f"svgtrace {options} results.csv", "grep -c '</svg>'")
    return Job(name, "results.csv", 2, ours, [duckdb(query, "")])


def gzipped(job: Job) -> Job:
    """The same job on gzipped input, against zlib doing nothing but inflate it."""
    command = job.ours.command.replace(job.input, job.input + ".gz")
    files = "cp2k.gz/*.out" if job.input == "cp2k" else job.input + ".gz"
    ours = Contender("flopkit", command, job.ours.answer)
    inflate = Contender("inflate", f"inflate {files}", "")
    return Job(job.name + ".gz", job.input + ".gz", 1 / 1.2, ours, [inflate])


RESULT_SUMS = {"total_time_us": "time_us"}
LOOP_SUMS = {"coverage_pct": "coverage_pct", "time_s": "time_s"}
PLAIN = [
    filter_loops("loops", "loops.txt"),
    tidy_log(),
    group("results-10", "results.csv", "function", "rows", RESULT_SUMS),
    group("results-100k", "results.csv", "n", "rows", RESULT_SUMS),
    group("loops-10", "loops.csv", "module", "loops", LOOP_SUMS),
    group("loops-100k", "loops.csv", "function", "loops", LOOP_SUMS),
    # These peers only count and add. flopsum also works out the union of each lane's spans.
    group("events-8", "spans.csv", "class", "events", {"time_s": "dur_s"}),
    group("events-100k", "spans.csv", "name", "events", {"time_s": "dur_s"}),
    measure_devices(),
    merge_logs(),
    draw_events(),
    draw_json(),
    draw_medians("chart-results", "--chart results", "device, function, type, impl, uplo, n"),
    draw_medians("chart-xy", "--x n --y time_us --series function", "function, n"),
]
JOBS = [
    *PLAIN,
    *map(gzipped, PLAIN),
    filter_loops("loops-hot", "hot_loops.txt"),
    compare_loops(),
    group("counters", "counters.csv", "m", None, {"matmuls": "matmuls", "flops": "flops"}),
    sort_results("sort", None),
    sort_results("top", 100),
    write_gzip(),
    sum_own_gzip(),
    list_cases(),
    compare_runs(),
    scale_results(),
    judge_history("history-year", "year.csv"),
    judge_history("history", "nights.csv"),
]
