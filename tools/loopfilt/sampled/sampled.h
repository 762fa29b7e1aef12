/* Finds the loops in a sampled program's machine code, and gives each its time.
 *
 * profile_read() fills a Profile, find_regions() cuts its code into loops and the rest, and
 * share_time() adds the samples up. All that a Profile points to is its own. docs/profile.md has
 * the rules. */
#ifndef LOOPFILT_SAMPLED_H
#define LOOPFILT_SAMPLED_H

#include "lib/base/groups.h"
#include "lib/io/input.h"

typedef struct Region Region;

/* A source line of one function, as one chain of inlined calls reaches it. */
typedef struct SourceLine {
    Str file;
    uint32_t number, depth;
    struct SourceLine *caller;
    Region *body; /* the widest vector loop that was made of it */
} SourceLine;

/* Bits 0 to 31 are the general registers, and 32 to 63 the vector ones. */
typedef uint64_t Registers;
typedef enum { FLOW_NEXT, FLOW_BRANCH, FLOW_JUMP, FLOW_SWITCH, FLOW_STOP } Flow;
enum { SCALABLE_BITS = UINT16_MAX }; /* an SVE vector is as wide as the machine's */

typedef struct Instruction {
    uint64_t address, target;
    Registers reads, writes; /* its data */
    Registers pointer;       /* what its memory operand is made of */
    Registers steps;         /* those that change in passing: x0 in "ldr d0, [x0], #8" */
    Flow flow;
    uint32_t operand; /* a hash of the memory operand's text */
    uint16_t bits;    /* of data handled at once */
    bool packed;      /* as several elements */
    bool computes;    /* in the vector or floating-point unit, beyond moving data */
    bool loads, stores, waits, pads;
    struct Instruction *jump; /* the one at `target`, if that is in this function */
    SourceLine *line;
    Region *loop; /* the innermost around it */
} Instruction;

/* Fills in what `text` tells. It is objdump's: "addsd xmm0,QWORD PTR [rax]", "ldr d0, [x1]". */
typedef void Decoder(Str text, Instruction *instruction);
Decoder decode_x86_64, decode_aarch64;

typedef struct {
    size_t id;
    Str name;
    uint64_t bias; /* an address less its offset in the file */
    bool changed;
} Module;

/* A function, or a part of one. */
typedef struct {
    const Module *module;
    Str name;
    uint64_t start, end;
} Extent;

typedef struct {
    Extent extent;
    size_t first, count; /* its instructions, of which there may be none */
    bool analysed;
} Function;

typedef struct {
    uint32_t counted, packed; /* instructions that could be vectorised, and those that are */
    double length_used;       /* the sum over the counted ones, each from 0 to 1 */
    uint32_t widest;          /* the bits of the widest packed one */
    uint32_t indirect;
    bool waits;
} VectorUse;

/* A row of the table: a loop, or else a function's time outside its loops. */
struct Region {
    Extent extent;
    size_t id; /* its index in the Profile; inner loops come before outer ones */
    bool is_loop, has_inner, has_remainder;
    Region *parent;
    const Instruction *header;      /* none for a remainder that is fully unrolled */
    const SourceLine *line;         /* of the test that ends it */
    uint32_t line_first, line_last; /* in that line's file */
    Region *body, *unrolled;        /* a remainder's vector loop; that loop's unrolled remainder */
    int32_t votes;                  /* for being a remainder, less those against */
    VectorUse use;
    double samples, seconds, inclusive;
    /* Of the threads that have a lane. */
    double threads, processes, thread_seconds, most_thread_seconds;
};

typedef struct Thread {
    Str recording, process;
    double first, last, period; /* of its samples, in seconds */
    double seconds, lane_seconds;
    bool minor; /* for this and the next, see threads.c */
    struct Thread *lane;
} Thread;

typedef struct {
    Extent at; /* it starts at an offset in the module's file */
    uint32_t thread;
    double count;
    Region *region;
} Sample;

typedef struct {
    Groups modules, lines, threads; /* of Module *, SourceLine * and Thread */
    Interner names;
    Arena memory;
    Sample *samples;
    Function *functions;
    Instruction *code;
    Region **regions;
    size_t sample_count, function_count, code_count, region_count;
    size_t sample_room, function_room, code_room, region_room;
    uint32_t vector_bits, lanes;
    double seconds, wall_seconds; /* of all threads together, and with any at work */
    double taken, lost;           /* samples */
} Profile;

/* Reports what is wrong. Free the profile either way. */
bool profile_read(Profile *profile, Input *input);
void profile_free(Profile *profile);
void find_regions(Profile *profile);
void share_time(Profile *profile);

/* One function's instructions, and where its loops start among the regions. */
typedef struct {
    Profile *profile;
    Instruction *begin, *end;
    size_t first_loop;
} Listing;

Region *add_region(Profile *profile, Region region);
Instruction *instruction_at(Listing listing, uint64_t address);
/* The steps of find_regions(). The first adds the loops, and sets each instruction's. */
void find_loops(Listing listing);
void rate_vectors(Listing listing);
void find_lines(Listing listing);

#endif
