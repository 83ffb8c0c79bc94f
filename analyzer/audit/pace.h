/* Limits the keys that are read from one server each second. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* With no --rate, the limit on a server that has other clients, or that does not say. */
enum { BUSY_RATE = 20000 };

/* A zeroed value has no limit. */
typedef struct {
    uint32_t rate;
    double due;    /* when the keys so far are paid for */
    double waited; /* seconds */
    double watched_at, busy_until;
    uint64_t others; /* at `watched_at` */
} Pace;

/* Sleeps until that many more keys may be read. */
void pace_wait(Pace *pace, uint32_t keys);
/* Takes the number of commands that other clients have ever sent, and lifts BUSY_RATE while it stands
 * nearly still. */
void pace_watch(Pace *pace, uint64_t others, double now);
