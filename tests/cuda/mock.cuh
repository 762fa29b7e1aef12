/* What the parts of the emulation share. Tests steer it through the environment:
 *
 *   EMULATED_CARD=KIND   no-driver, old-driver, no-device, old-card, other-build or large-l2
 *   EMULATED_FAIL=NAME   the mock of this name fails
 *   EMULATED_SLOW=LIST   tasks of these names seem to take a second longer
 *   EMULATED_LOG=FILE    the name of each task that runs is added to this file */
#ifndef TESTS_CUDA_MOCK_CUH
#define TESTS_CUDA_MOCK_CUH

#include "tests/cuda/emulation.cuh"

#include <string>

/* A misuse that a real device might let pass, or answer with a hang or a wrong result. */
void require(bool condition, const char *text);
#define REQUIRE(condition) require(condition, #condition)

bool is_set(const char *variable, const std::string &value);
#define FAILS_ON_REQUEST(status)           \
    if (is_set("EMULATED_FAIL", __func__)) \
    return status

bool is_on_device(const void *address);
/* Device memory is poisoned but while `work` runs, so the host cannot touch it unseen. */
void with_device_memory(const std::function<void()> &work);

void enqueue(cudaStream_t stream, const std::string &name, std::function<void()> work);
void run_grid(dim3 blocks, dim3 threads, const std::function<void()> &thread);

#endif
