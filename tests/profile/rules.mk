# make profile, against compilers and real programs. tests/cli/pipelines/profile.sh needs neither.
AVX512 := -march=skylake-avx512 -mprefer-vector-width=512
SVE := -march=armv8.2-a+sve
ARM_GCC := aarch64-linux-gnu-gcc
ARM_CLANG := clang --target=aarch64-linux-gnu

TIDY_SKIP += tests/profile/amg.c

.PHONY: check-profile check-profile-all bench-profile
check-profile: all ## loops against the compilers' remarks (x86-64, NEON, SVE) and a program's timers
	$(Q)tests/profile/vectors.sh $(BIN) {gcc,clang}' -O3 '{,-march=haswell,'$(AVX512)'} \
	    {'$(ARM_GCC)','$(ARM_CLANG)'}' -O3 '{,'$(SVE)'}
	$(Q)tests/profile/timers.sh $(BIN) 'gcc -O3 -fopenmp'

check-profile-all: check-profile ## also the timers for gcc, clang and gfortran, with OpenMP and MPI
	$(Q)tests/profile/timers.sh $(BIN) {gcc,clang,gfortran}' '-O{2,3}{,' -fopenmp'} \
	    {mpicc,'env OMPI_CC=clang mpicc',mpifort}' -DWITH_MPI '-O{2,3}

bench-profile: all ## time make profile beside perf annotate; PROGRAMS= picks of timed, amg and cp2k
	$(Q)tests/profile/bench.sh $(BIN) $(BUILD)/bench/profile $(or $(ROUNDS),3) $(or $(PROGRAMS),timed amg cp2k)
