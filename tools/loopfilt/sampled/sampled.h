/* Finds the loops in a sampled program's machine code, and gives each its time.
 *
 * profile_read() fills a Profile. find_regions() then cuts the code into loops and the rest, and
 * share_time() adds the samples up. docs/profile.md has the rules. */
#ifndef LOOPFILT_SAMPLED_H
#define LOOPFILT_SAMPLED_H

#include "lib/base/groups.h"
#include "lib/base/message.h"
#include "lib/io/input.h"

/* Things refer to each other by their index in the Profile's arrays. */
#define NONE UINT32_MAX

/* Bits 0 to 31 are the general registers, and 32 to 63 the vector ones. */
typedef uint64_t Registers;

typedef enum { FLOW_NEXT, FLOW_BRANCH, FLOW_JUMP, FLOW_SWITCH, FLOW_STOP } Flow;

enum { SCALABLE_BITS = UINT16_MAX }; /* an SVE vector is as wide as the machine's */

typedef struct {
    uint64_t address, target;
    Flow flow;
    Registers reads, writes; /* its data */
    Registers pointer;       /* what its memory operand is made of */
    Registers steps;         /* those that it moves on in passing: x0 in "ldr d0, [x0], #8" */
    uint32_t operand;        /* a hash of the memory operand's text */
    uint16_t bits;           /* of data handled at once */
    bool packed;             /* as several elements */
    bool computes;           /* in the vector or floating-point unit, and not just moving data */
    bool loads, stores, waits, pads;
    uint32_t jump;  /* the instruction at `target`, if it is in this function */
    uint32_t place; /* its innermost source line */
    uint32_t loop;  /* the innermost around it */
} Instruction;

/* Fills in what `text` tells. It is objdump's: "addsd xmm0,QWORD PTR [rax]", "ldr d0, [x1]". */
typedef void Decoder(Str text, Instruction *instruction);
Decoder decode_x86_64, decode_aarch64;

/* A source line as one chain of inlined calls reaches it. */
typedef struct {
    Str file;
    uint32_t line, depth, caller;
    uint32_t body; /* the widest vector loop that was made of it */
} SourceLine;

typedef struct {
    uint32_t module, name;
    uint32_t first, count; /* its instructions, of which there may be none */
    bool analysed;
    uint64_t start, end;
} Function;

typedef struct {
    uint32_t counted, packed; /* instructions that could be vectorised, and those that are */
    double length_used;       /* the sum over the counted ones, each from 0 to 1 */
    uint32_t widest;          /* the bits of the widest packed one */
    uint32_t indirect;
    bool waits;
} Model;

/* A row of the table: a loop, or else a function's time outside its loops. */
typedef struct {
    uint32_t module, name;
    uint64_t start, end;
    bool is_loop, has_inner, has_remainder;
    uint32_t parent;
    uint32_t header;                /* its first instruction; none if it was fully unrolled */
    uint32_t place;                 /* of the test that ends it */
    uint32_t line_first, line_last; /* in that place's file */
    uint32_t body;                  /* the vector loop whose remainder this is */
    uint32_t unrolled;              /* a vector loop's latest fully unrolled remainder */
    int32_t votes;                  /* for being a remainder, less those against */
    Model model;
    uint32_t threads;
    double samples, seconds, inclusive;
    double thread_seconds, most_thread_seconds; /* of the threads that count */
} Region;

typedef struct {
    Str name;
    uint64_t bias; /* an address less its offset in the file */
    bool changed;
} Module;

typedef struct {
    Str recording, process;
    double first, last, period; /* of its samples, in seconds */
    double seconds;
    uint32_t lane; /* see threads.c */
} Thread;

typedef struct {
    uint32_t thread, module, name, region;
    uint64_t offset;
    double count;
} Sample;

typedef struct {
    Groups modules, threads, places; /* of Module, Thread and SourceLine */
    Interner names;                  /* of functions and files; the first is empty */
    Sample *samples;
    Function *functions;
    Instruction *code;
    Region *regions;
    size_t sample_count, function_count, code_count, region_count;
    size_t sample_room, function_room, code_room, region_room;
    uint32_t vector_bits, lanes;
    double seconds, wall_seconds; /* of all threads together, and with any at work */
    double lost;
} Profile;

/* Reads what follows the version line, and reports what is wrong. Free the profile either way. */
bool profile_read(Profile *profile, Input *input);
void profile_free(Profile *profile);

static inline SourceLine *place_at(const Profile *profile, uint32_t place)
{
    return groups_totals(&profile->places, place);
}

/* Regions move when one is added. */
uint32_t add_region(Profile *profile, Region region);
uint32_t instruction_at(const Profile *profile, const Function *function, uint64_t address);

/* Adds the function's loops, inner ones first, and sets each instruction's `loop`. */
void find_loops(Profile *profile, const Function *function);
/* For the loops from `first` on: their source lines, and which are remainders of which. */
void place_loops(Profile *profile, const Function *function, uint32_t first);
/* For the loops from `first` on: their vectorisation and indirect accesses. */
void model_loops(Profile *profile, const Function *function, uint32_t first);
/* Does all of the above, and gives each sample to its loop or to a new region for its function. */
void find_regions(Profile *profile);
/* Adds up each region's samples, in all and by thread. */
void share_time(Profile *profile);

#endif
