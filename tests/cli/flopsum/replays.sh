# shellcheck shell=bash
rows() { printf '%s\n' source,line,function,type,impl,threads,m,n,k,batch,calls,time_us,log_flops "$@"; }
finding() { flopsum --findings --format csv --columns topic,text "$@" | grep '^How fast'; }
# Calls of 2,000 and of 16,000 flops, which are 2% and 80% of the log.
rows stdin,2,smm,f64_r,{simd\,1\,10\,10\,10\,1\,1000\,2,openblas\,1\,10\,10\,10\,1\,1000\,8},100000000 \
    stdin,3,smm,f64_r,{simd\,1\,20\,20\,20\,1\,5000\,4,openblas\,1\,20\,20\,20\,1\,5000\,10},100000000 >r.csv

shows "This log's multiplies would take 22 ms with the tuned kernels and 58 ms with your BLAS (openblas). \
The replay covers 82% of the log's flops." 'finding r.csv'
prints 'openblas,82000000 simd,82000000' \
    'flopsum --by impl --columns impl,flops --format csv r.csv | tail -n +2 | paste -sd " "'
prints '164000000,' 'flopsum --total --columns flops,gflops --format csv r.csv | tail -n 1'
shows 'give kbench --backend simd,blas' 'finding --where impl=simd r.csv'

# A second replay of one log is a repeat, and another log has a finding of its own.
same 'finding r.csv' 'finding r.csv r.csv'
prints 2 'sed s/100000000$/200000000/ r.csv | finding - r.csv | wc -l'
shows '8 ms with your BLAS (openblas) for 2% of its flops and 22 ms with the tuned kernels for 82%' \
    'head -n 4 r.csv | finding'
shows '22 ms with the tuned kernels at threads=1 and 58 ms with the tuned kernels at threads=2' \
    'sed s/openblas,1/simd,2/ r.csv | finding'

# A log's shapes are no sweep, so a slow one is no cliff.
rows stdin,2,smm,f64_r,simd,1,{10\,10\,10\,1\,9\,1,12\,12\,12\,1\,9\,50,14\,14\,14\,1\,9\,2},100000000 >shapes.csv
cliffs() { flopsum --findings --format csv --columns topic | sed -n /Cliffs/p; }
prints Cliffs 'cut -d, -f1-10,12 shapes.csv | cliffs'
prints '' 'cliffs <shapes.csv'
