/* A cue too many costs a needless parse; a cue too few loses a definition. */
#include "project/cues.h"

#include <string.h>

/* The most tokens that one step takes, which keeps a file's cost linear. */
enum { MAX_REPEATS = 64 };

#define STATEMENT_WORDS "if else for while do switch case return throw"

// clang-format off
const Lexis lexis_of[LANG_COUNT] = {
    [LANG_C] = {
        .slash_comments = true, .directives = true, .dollar_names = true, .leaves_top = ")=c",
        .keywords = {{'c', "class struct union"}, {'e', "enum"}, {'x', STATEMENT_WORDS}},
        .cues = {
            {ANYWHERE, "", "( nm&*<>,(:[]... {"},  /* int NAME(int a) const { */
            {AT_TOP, "", "( nc nc*,;[]... {"},     /* NAME(a) int a; { */
            {ANYWHERE, "ce", "n... {:"},           /* struct NAME { */
            {ANYWHERE, "c n", "n... {:"},          /* class EXPORTED NAME { */
            {AT_TOP, "nm*&>,{}", "=;,[{}"},        /* globals, typedefs and enumerators */
            {IN_TOP_PARENTHESES, "( *", ") ("},    /* int (*NAME)(void) */
            {ANYWHERE, "d", ""},                   /* #define NAME */
        },
    },
    [LANG_PYTHON] = {
        .hash_comments = true, .indentation = true, .line_ends = true,
        .keywords = {{'f', "def"}, {'c', "class"}, {'g', "global"}},
        .cues = {
            {ANYWHERE, "fcg", ""},
            {ANYWHERE, "g n ,", ""},
            {AT_TOP, ";,:=", "=:,"},
        },
    },
    [LANG_PHP] = {
        .slash_comments = true, .hash_comments = true, .leaves_top = "fc",
        .keywords = {{'f', "function"}, {'c', "class interface trait enum"}, {'k', "const"}, {'d', "define"},
                     {'G', "GLOBALS"}},
        .cues = {
            {ANYWHERE, "fck", ""},
            {ANYWHERE, "f &", ""},                 /* function &NAME */
            {ANYWHERE, "k n", "="},                /* const string NAME = */
            {ANYWHERE, ",", "="},                  /* const A = 1, NAME = */
            {ANYWHERE, "d (", ","},                /* define('NAME', */
            {ANYWHERE, "G [", "] ="},              /* $GLOBALS['NAME'] = */
            {AT_TOP, "$", "="},
        },
    },
    [LANG_GO] = {
        .slash_comments = true, .line_ends = true,
        .keywords = {{'f', "func"}, {'v', "var const type"}},
        .cues = {
            {ANYWHERE, "f", ""},
            {AT_TOP, ")", "(["},                        /* func (s *Store) NAME( */
            {IN_TOP_PARENTHESES, "v;,(", "nf=,;*[<"},   /* var NAME, alone or in a group */
        },
    },
    [LANG_JS] = {
        .slash_comments = true, .dollar_names = true,
        .keywords = {{'f', "function"}, {'c', "class interface enum type namespace"}, {'v', "const let var"},
                     {'a', "async"}, {'E', "exports prototype global globalThis window"},
                     {'x', STATEMENT_WORDS}},
        .cues = {
            {ANYWHERE, "fc", ""},
            {ANYWHERE, "f *", ""},
            {AT_TOP, "v", ""},
            {AT_TOP, ",", "="},
            {ANYWHERE, "E m", "="},                     /* exports.NAME = */
            {ANYWHERE, "", "( {"},                      /* NAME(a) { */
            {ANYWHERE, "", "( : ncqm0A<>,|&?([]... {"}, /* NAME(a): T { */
            {ANYWHERE, "", "< ncqm0A<>,|&=[]{}:;... ( :{"},
            {ANYWHERE, "", "=: a... fc<"},              /* NAME: async function */
            {ANYWHERE, "", "=: a... ( A:"},             /* NAME = (a) => */
            {ANYWHERE, "", "=: a... nc A"},             /* NAME = a => */
            {ANYWHERE, "", ": nm<>,[]... = a... f("},   /* NAME: Handler = (a) => */
        },
    },
};
// clang-format on

typedef struct {
    const char *kinds;
    size_t count;
    bool repeats;
} Step;

static Step step_at(const char *pattern)
{
    size_t length = strcspn(pattern, " ");
    size_t count = strcspn(pattern, " .");
    return (Step){pattern, count, count < length};
}

static const char *after_step(const char *pattern)
{
    pattern += strcspn(pattern, " ");
    return *pattern ? pattern + 1 : pattern;
}

static bool step_takes(Step step, char kind)
{
    return memchr(step.kinds, kind, step.count) != NULL;
}

static size_t count_steps(const char *pattern)
{
    size_t count = 0;
    for (; *pattern; pattern = after_step(pattern))
        count++;
    return count;
}

void cue_filter_init(CueFilter *filter, const Lexis *lexis)
{
    *filter = (CueFilter){.lexis = lexis};
    for (unsigned i = 0; i < MAX_CUES && lexis->cues[i].before; i++) {
        const Cue *cue = &lexis->cues[i];
        const char *space = strrchr(cue->before, ' ');
        Step before = step_at(space ? space + 1 : cue->before);
        Step after = step_at(cue->after);
        for (int kind = 0; kind < TOKEN_KINDS; kind++) {
            filter->before[kind] |= (uint32_t)(!before.count || step_takes(before, (char)kind)) << i;
            filter->after[kind] |= (uint32_t)(!after.count || after.repeats || step_takes(after, (char)kind))
                                   << i;
        }
    }
}

static bool fits_before(const char *pattern, const Token *first, const Token *token)
{
    size_t count = count_steps(pattern);
    if ((size_t)(token - first) < count)
        return false;
    for (token -= count; *pattern; pattern = after_step(pattern), token++)
        if (!step_takes(step_at(pattern), token->kind))
            return false;
    return true;
}

static bool fits_after(const char *pattern, const Token *token, const Token *last)
{
    for (token++; *pattern; pattern = after_step(pattern)) {
        Step step = step_at(pattern);
        int taken = 0;
        for (; taken < (step.repeats ? MAX_REPEATS : 1) && token <= last && step_takes(step, token->kind);
             taken++)
            token += token->partner + 1;
        if (!taken && !step.repeats)
            return false;
    }
    return true;
}

bool cue_fits(const CueFilter *filter, const Token *first, const Token *token, const Token *last)
{
    uint32_t candidates = filter->before[(uint8_t)token[-1].kind] & filter->after[(uint8_t)token[1].kind];
    for (; candidates; candidates &= candidates - 1) {
        const Cue *cue = &filter->lexis->cues[__builtin_ctz(candidates)];
        if (token->reach <= cue->reach && fits_after(cue->after, token, last) &&
            fits_before(cue->before, first, token))
            return true;
    }
    return false;
}
