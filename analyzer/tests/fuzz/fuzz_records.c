/* The baseline and the lock. */
#include "gate/baseline.h"
#include "link/lock.h"
#include "tests/fuzz/input.h"

void fuzz(Arena *arena, Text input)
{
    Error error = {0};
    AcceptanceList baseline = {0};
    if (baseline_parse(arena, (JsonSource){BASELINE_FILE, input.data, input.length}, &baseline, &error)) {
        REQUIRE(!acceptances_beyond(arena, baseline, baseline).count);
        EACH(entry, baseline)
            REQUIRE(acceptance_text(arena, entry));
    }
    Lock *lock = NULL;
    if (lock_parse(arena, LOCK_FILE, input.data, &lock, &error)) {
        REQUIRE(!lock_loosenings(arena, lock, lock).count);
        lock_loosenings(arena, lock, &(Lock){0});
    }
}
