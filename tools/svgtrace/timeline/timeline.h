/* Draws a Trace as lanes along a time axis. */
#ifndef SVGTRACE_TIMELINE_TIMELINE_H
#define SVGTRACE_TIMELINE_TIMELINE_H

#include "tools/svgtrace/draw/svg.h"
#include "tools/svgtrace/events/trace.h"
#include "tools/svgtrace/settings.h"

/* Sorts the lanes' events, and drops those that are not shown. Reports having nothing to draw. */
bool timeline_draw(Trace *trace, const Settings *settings, Svg *svg);

#endif
