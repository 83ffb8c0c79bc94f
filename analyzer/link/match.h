/* Which concrete keys a template can spell. */
#pragma once

#include "trace/template.h"

/* In bytes. Unknown widths count as nothing in `least` and `known`. */
typedef struct {
    uint64_t least;
    uint64_t known; /* the most that the parts of bounded width take */
    bool unbounded; /* some part has no bound */
} Width;

Width template_width(Template template);

bool chars_allow(Chars chars, unsigned char byte);
/* An untraced part matches anything. */
bool template_matches(Template template, const char *text, size_t length);
/* As template_matches(), and gives the offset at which each part ends. Where there is a choice, the later
 * parts take the most. */
bool template_split(Template template, const char *text, size_t length, size_t *ends);
/* The keys of a pattern in the configuration, such as `flags:*` or `t:{tenant}:`. */
Template template_of_pattern(Arena *arena, const char *pattern);
/* Whether every key of the template matches a pattern such as `flags:*`. A hole matches `*`, or `{name}`. */
bool template_within_glob(Template template, const char *glob);
/* Whether the key starts with a prefix such as `t:{tenant}:`, with a tenant value in the hole. */
bool template_has_prefix(Template template, const char *prefix);

/* Many templates, indexed by their literal text. Any thread may search it. */
typedef struct Matcher Matcher;

Matcher *matcher_new(Arena *arena, const Template *templates, size_t count);
/* The index of the matching template with the most literal text, or -1. */
long matcher_find(const Matcher *matcher, const char *text, size_t length);
