# shellcheck shell=bash disable=SC2016,SC2034
# flopsum --devices, and the findings on GPUs.
cat >rank0.csv <<'END'
lane,name,start_s,end_s
GPU 0 stream 1,Memcpy HtoD (Pinned -> Device),1,2
GPU 0 stream 1,dgemm,2,5
GPU 0 stream 2,ncclDevKernel_AllReduce,4,8
GPU 0 stream 1,copy_rows_kernel,10,11
CPU thread 1,step,0,12
CPU thread 1,load batch,7,9.5
CPU thread 1,decode,8.25,8.75
CPU thread 2,wait,0,11
END
sed 's/dgemm,2,5/dgemm,2,7/; s/AllReduce,4/AllReduce,7/' rank0.csv >rank1.csv
devices() { flopsum --devices --format csv "$@" | tail -n +2; }
findings() { flopsum --findings --format csv "$@"; }
prints 'device,span_s,busy_s,idle_pct,compute_s,comm_s,copy_s,overlap_pct
GPU 0,10,8,20.00,4,4,1,25.00' 'flopsum --devices --format csv rank0.csv'
same 'devices rank0.csv' 'svgtrace --format csv --class .=mine rank0.csv | devices'
same 'devices rank0.csv' 'flopsum --devices --format csv rank0.csv | devices'
shows 'Idle GPU,info,20' 'findings rank0.csv'
shows 'The longest gap is 2 s on GPU 0, from 8 s into the trace. The host was in load batch.' 'findings rank0.csv'
shows 'load batch | decode | copy' 'flopsum --format markdown rank0.csv | tr -s " "'
shows 'The longest kernel, ncclDevKernel_AllReduce, takes 4 s' 'findings rank0.csv'
holds '! findings rank0.csv | grep -i "straggler\|idle lanes"'

# Ranks stay apart however they come, and the one that the others wait for is named.
both=$'GPU 0 (rank0.csv),10,8,20.00,4,4,1,25.00\nGPU 0 (rank1.csv),10,8,20.00,6,1,1,0.00'
prints "$both" 'devices rank0.csv rank1.csv'
prints "$both" 'svgtrace --format csv rank0.csv rank1.csv | devices'
shows 'The straggler is GPU 0 (rank1.csv)' 'findings rank0.csv rank1.csv'
for rank in 0 1; do flopsum --devices --format csv --tag source=node$rank rank$rank.csv -o $rank.csv; done
shows 'The straggler is GPU 0 (node1)' 'findings 0.csv 1.csv'
sed 's/load batch/elsewhere/; s/7,9.5/8,9.5/' rank1.csv >other.csv
prints 'other.csv elsewhere rank0.csv load' \
    'svgtrace --format csv rank0.csv other.csv | flopsum --format markdown | sed -n "s/.*(\(.*csv\)) .* 2 s *| \([a-z]*\) .*/\1 \2/p" | xargs'

# Every format that has GPUs.
t=fixtures/traces
of() { svgtrace --format csv "$@" | devices --columns device,busy_s,copy_s; }
prints 'GPU 0,0.000333,0.000055' 'of $t/chrome.json'
prints 'GPU 0,0.000333,0.000055' 'of --all $t/chrome.json'
prints 'GPU 0,0.425005,0' 'of $t/magma.svg'
prints 'Example GPU (0),0.0004655,0.00016' 'of $t/nsys.csv'
prints 'Example GPU (0),0.00005375,0.0000235' 'of $t/nvprof.csv'
prints 'GPU 0,1,0' 'printf "lane,name,start_s,end_s\nGPU 0,k,0,1\nGPU 0,[Unified Memory GPU page faults],1,3\n" | of'
prints 'GPU 2,0.000291008,0.000021002' 'of $t/rocprof.csv'
printf '%s\n' Direction,Source_Agent_Id,Destination_Agent_Id,Start_Timestamp,End_Timestamp \
    MEMORY_COPY_HOST_TO_DEVICE,0,2,5000000000,5000001000 MEMORY_COPY_DEVICE_TO_HOST,2,0,5000200000,5000202000 >copies.csv
prints 'Agent 2,0.0001565,0.000003' 'of $t/rocprofv3.csv copies.csv'
prints '1_CUDA0,0.0115,0' 'sed s/1_CPU0/1_CUDA0_0/ $t/starvz.csv | of'
named() { { echo lane,name,start_s,end_s; printf '%s,k,0,1\n' "$@"; } | devices --columns device | paste -sd '|'; }
prints '/device:GPU:0|GPU|GPU2|gpu1|rank 2 GPU 3' \
    'named "GPU queue 0" GPU2 COPY gpu1/compute "/device:GPU:0 Stream #13(Compute)" "rank 2 GPU 3 stream 1" 2>/dev/null'
prints 'GPU2,3,2' 'printf "lane,name,start_s,end_s\nGPU2,k,0,1\nCOPY,CopyHostToDevice,1,3\n" | of'
fails 2 'empty,' 'printf "lane,start_s,end_s\nGPU Process,0,1\ntask queue 1,0,1\nthread 5 (gpu0),0,1\n" | flopsum --devices --messages csv'
fails 2 'give --devices the events themselves' 'flopsum --format csv rank0.csv | flopsum --devices'
fails 2 'leave out --by' 'flopsum --devices --by name rank0.csv'
