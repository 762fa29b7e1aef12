/* The formats that loopfilt reads. The job of each is a Stream. */
#ifndef LOOPFILT_READERS_H
#define LOOPFILT_READERS_H

#include "lib/cli/formats.h"
#include "tools/loopfilt/binding.h"
#include "tools/loopfilt/stream.h"

extern const Formats loop_formats;
/* Reads one file into the stream. Of a bad file, only the rows before its fault are kept. */
bool loops_read_path(Stream *stream, const char *path);

/* One for each file in formats/. A delimited format is a Dialect, and the others a Format. */
extern const Dialect maqao_index, maqao_expert, maqao_lprof, advisor_survey, vtune_hotspots,
    own_loops;
extern const Format maqao_html, perf_report, perf_samples, gprof_flat, maqao_other;

/* The dialect of a delimited table's header, or NULL. */
const Dialect *dialect_of(const Header *header);

/* Says which of MAQAO's files to give instead. Returns false. */
bool fail_no_loop_table(const char *source, const char *what);

#endif
