# shellcheck shell=bash
# The GPU back ends with no plug-in, or an unfit one. A copy of kbench is out of reach of a real one.
mkdir -p home/bin home/lib/flopkit elsewhere
cp "$BIN/kbench" home/bin
ln -s ../home/bin/kbench elsewhere/kbench
plugin=$(pwd -P)/home/lib/flopkit/kbench-cuda.so

fails 2 "no CUDA plug-in at $plugin; build it with make cuda" 'home/bin/kbench -f axpy --backend cuda'
fails 2 "no CUDA plug-in at $plugin" 'elsewhere/kbench -f axpy --backend simd,cublas -o out.csv'
holds 'test ! -e out.csv'
shows ',simd,' 'home/bin/kbench -f axpy --samples 1 -i 1 -j 0 --threads 1'
holds '! ldd home/bin/kbench | grep -E "libcu(da|blas|sparse)"'

echo 'not a library' >"$plugin"
fails 2 "the CUDA plug-in does not load: $plugin" 'home/bin/kbench -f axpy --backend cuda'
ln -sf "$(ldd home/bin/kbench | awk '$1 ~ /^libm[.]so/ { print $3 }')" "$plugin"
fails 2 'is not the CUDA plug-in of this kbench' 'home/bin/kbench -f axpy --backend cuda'
