/* The devices table, with a row for each GPU, and the rules that find GPUs in an events table. */
#ifndef LIB_TABLES_DEVICES_H
#define LIB_TABLES_DEVICES_H

#include "lib/base/str.h"

/* What a lane's name says. The texts lie in it.
 *
 *   lane                                 device             trace
 *   GPU 0 stream 7 (rank 3)              GPU 0              " (rank 3)"
 *   NVIDIA H100 (1) stream 15            NVIDIA H100 (1)
 *   1_CUDA0_2 Worker                     1_CUDA0
 *   Copy from agent 0 to agent 2         agent 2, or as `source` agent 0
 *   COPY                                 none: rocprof does not say whose copies they are */
typedef struct {
    enum { LANE_HOST, LANE_GPU, LANE_STREAM, LANE_COPIES } role;
    Str device, source, trace;
} LanePlace;

LanePlace lane_place(Str lane);

typedef enum { ACTIVITY_COMPUTE, ACTIVITY_COMM, ACTIVITY_COPY, ACTIVITY_NONE } Activity;

/* What a span on a GPU does. `category` is PyTorch's `cat`; any of the three may be empty. */
Activity gpu_activity(Str name, Str class, Str category);

#endif
