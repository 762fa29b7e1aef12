# shellcheck shell=bash
# The real plug-in loads, from the build folder or an installed one, and says what is missing.
missing='no CUDA device is visible'
ldconfig_output=$(PATH=$PATH:/sbin ldconfig -p)
[[ $ldconfig_output == *libcuda.so.1* || -e /proc/driver/nvidia ]] ||
    missing='no NVIDIA driver is installed'
export CUDA_VISIBLE_DEVICES=

mkdir -p home/bin home/lib
cp "$BIN/kbench" home/bin
cp -R "$BIN/../lib/flopkit" home/lib
fails 2 "$missing" 'kbench -f syr2 --backend cuda'
fails 2 "$missing" 'home/bin/kbench -f syr2 --backend cublas -o out.csv'
holds 'test ! -e out.csv'
