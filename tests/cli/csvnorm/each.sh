# shellcheck shell=bash
printf '%s\n' function,type,n,time_us,fill axpy,f64_r,8,2,half >own.csv
same 'csvnorm fixtures/hipblas_syr2.txt && csvnorm own.csv' 'csvnorm --each fixtures/hipblas_syr2.txt own.csv'
