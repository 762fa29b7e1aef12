# shellcheck shell=bash disable=SC2016
# The manual's recipes, run as written on databases with the producers' table and column names.
needs sqlite3 || return
sqlite3 report.sqlite <<'END'
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, "end", deviceId, streamId, demangledName, shortName);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, "end", deviceId, streamId, bytes, copyKind);
INSERT INTO StringIds VALUES (4, 'void dgemm<1, 2>(int, "x")'), (5, 'dgemm');
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (30, 70, 1, 7, 4, 5);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (10, 20, 1, 7, 64, 1), (80, 90, 1, 9, 64, 2), (100, 110, 1, 9, 8, 8);
END
sqlite3 results.db <<'END'
CREATE TABLE kernels (id, name, agent_type_index, stream_id, start, "end");
CREATE TABLE memory_copies (name, stream_id, dst_agent_type, dst_agent_type_index, src_agent_type_index, start, "end");
CREATE TABLE regions (name, tid, start, "end");
INSERT INTO kernels VALUES (1, 'Cijk_Ailk_Bjlk_DB', 3, 2, 12000000000000030, 12000000000000070);
INSERT INTO memory_copies VALUES ('MEMORY_COPY_HOST_TO_DEVICE', 2, 'GPU', 3, 0, 12000000000000010, 12000000000000020),
    ('MEMORY_COPY_DEVICE_TO_HOST', 2, 'CPU', 0, 3, 12000000000000080, 12000000000000090);
INSERT INTO regions VALUES ('hipFree', 41, 12000000000000001, 12000000000000005);
END
recipe() { grep "^sqlite3 .* $1 " "$ROOT/docs/traces.md"; }
events() { bash && svgtrace --format csv --columns lane,class,start_ns,end_ns events.csv | tail -n +2; }
devices() { flopsum --devices --format csv --columns device,idle_pct,copy_s events.csv | tail -n +2; }

prints 'GPU 1 stream 7,gemm,30,70
GPU 1 stream 7,set,10,20
GPU 1 stream 9,get,80,90
GPU 1 stream 9,copy,100,110' 'recipe report.sqlite | events'
prints 'GPU 1,30.00,0.00000003' devices
sqlite3 report.sqlite 'DROP TABLE CUPTI_ACTIVITY_KIND_MEMCPY'
prints 'GPU 1 stream 7,gemm,30,70' 'recipe report.sqlite | sed "s/ UNION.*\"/\"/" | events'
prints 'GPU 3 stream 2,gemm,12000000000000030,12000000000000070
GPU 3 stream 2,set,12000000000000010,12000000000000020
GPU 3 stream 2,get,12000000000000080,12000000000000090
thread 41,destroy,12000000000000001,12000000000000005' 'recipe results.db | events'
prints 'GPU 3,25.00,0.00000002' devices
for tool in svgtrace flopsum; do
    fails 2 '"Databases" in docs/traces.md' "$tool results.db"
done
