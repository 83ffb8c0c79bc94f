#include "gate/fingerprint.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "report/report.h"

Sym stored_text(const char *text)
{
    Buffer valid = {0};
    utf8_append_valid(&valid, text ? text : "", text ? strlen(text) : 0);
    Sym stored = sym(valid.data);
    buffer_free(&valid);
    return stored;
}

int compare_syms(const void *left, const void *right)
{
    return strcmp(*(const Sym *)left, *(const Sym *)right);
}

Fault fault_of(Arena *arena, const Finding *finding)
{
    Fault fault = {.rule = sym(finding->rule),
                   .level = finding->level,
                   .function = stored_text(finding->site.function),
                   .key = stored_text(finding->key)};
    EACH(input, finding->inputs)
        PUSH(arena, fault.inputs, stored_text(*input));
    SORT(fault.inputs, compare_syms);
    return fault;
}

uint64_t fault_hash(const Fault *fault)
{
    Buffer text = {0};
    buffer_printf(&text, "%s%c%s%c%s%c%s", fault->rule, 0, level_name(fault->level), 0, fault->function, 0,
                  fault->key);
    EACH(input, fault->inputs)
        buffer_printf(&text, "%c%s", 0, *input);
    uint64_t hash = hash_bytes(text.data, text.length);
    buffer_free(&text);
    return hash ? hash : 1;
}

uint64_t fingerprint_of(Arena *arena, const Finding *finding)
{
    Fault fault = fault_of(arena, finding);
    return fault_hash(&fault);
}

const char *fingerprint_text(Arena *arena, const Finding *finding)
{
    return arena_printf(arena, "%016" PRIx64, fingerprint_of(arena, finding));
}
