#include "audit/pace.h"

#include <errno.h>
#include <math.h>

#include "base/clock.h"

static const double WATCH_SECONDS = 0.05, BUSY_SECONDS = 2;

/* Health checks and monitoring stay below this. */
enum { BUSY_COMMANDS_PER_SECOND = 100 };

void pace_wait(Pace *pace, uint32_t keys)
{
    if (!pace->rate)
        return;
    double now = clock_seconds();
    double seconds = pace->due - now;
    pace->due = fmax(pace->due, now) + (double)keys / pace->rate;
    if (seconds <= 0)
        return;
    pace->waited += seconds;
    struct timespec rest = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    while (nanosleep(&rest, &rest) != 0 && errno == EINTR)
        ;
}

void pace_watch(Pace *pace, uint64_t others, double now)
{
    double seconds = now - pace->watched_at;
    if (pace->watched_at > 0) {
        if (seconds < WATCH_SECONDS)
            return;
        if ((double)(int64_t)(others - pace->others) > BUSY_COMMANDS_PER_SECOND * seconds)
            pace->busy_until = now + BUSY_SECONDS;
        pace->rate = now < pace->busy_until ? BUSY_RATE : 0;
    }
    pace->watched_at = now;
    pace->others = others;
}
