/* An input reaches the key only through a digest of fewer than 64 bits. */
#include "rules/judges.h"

#include <math.h>

enum { ERROR_BITS = 32, SAFE_BITS = 64 };

static bool is_short(const Part *part)
{
    return part->kind == PART_DIGEST && part->bits && part->bits < SAFE_BITS;
}

/* How many bits of digest carry the named hole into the key; SAFE_BITS where it is there in full. */
static uint32_t bits_carrying(Template key, Sym name)
{
    uint32_t total = 0;
    EACH(part, key) {
        uint32_t bits =
            part->kind == PART_HOLE && part->text == name ? SAFE_BITS : bits_carrying(part->inner, name);
        total += is_short(part) ? MIN(bits, part->bits) : bits;
    }
    return MIN(total, SAFE_BITS);
}

void judge_short_hash(Check *check, const Operation *operation)
{
    Template key = whole_key(check, operation);
    const Part *digest = key_find(key, is_short);
    /* Locks, queues and counters are spread over a few keys on purpose. */
    if (!digest || !holds_value(operation) || is_untraced(key))
        return;
    PartList holes = key_holes(check->arena, key);
    EACH(hole, holes) {
        uint32_t bits = bits_carrying(key, (*hole)->text);
        if (bits == SAFE_BITS || ((*hole)->flags & PT_VERSION) || (*hole)->instability == UNSTABLE_RANDOM)
            continue;
        Finding *finding =
            report_key(check, operation, bits <= ERROR_BITS ? LEVEL_ERROR : LEVEL_WARNING,
                       TEXT(check, "`%s` reaches the key only through a %u-bit digest", (*hole)->text, bits));
        add_step(check, finding, (*hole)->at, "this input");
        add_step(check, finding, digest->at, TEXT(check, "is cut to %u bits here", digest->bits));
        finding->consequence =
            TEXT(check, "with %.0f live keys, it is more likely than not that two share an entry",
                 ceil(sqrt(2 * M_LN2 * exp2(bits))));
        finding->help = "use SHA-256 or another wide digest, and keep at least 16 hex digits (64 bits) of it";
    }
}
