/* A cue too many costs a needless parse; a cue too few loses a definition. */
#include "project/cues.h"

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

static bool step_takes(const Step *step, char kind)
{
    return step->kinds[(uint8_t)kind / 64] >> (uint8_t)kind % 64 & 1;
}

static Steps compile(const char *pattern)
{
    Steps compiled = {0};
    for (; *pattern && compiled.count < MAX_STEPS; pattern += *pattern == ' ') {
        Step *step = &compiled.steps[compiled.count++];
        for (; *pattern && *pattern != ' '; pattern++) {
            step->repeats = *pattern == '.';
            step->kinds[*pattern / 64] |= (uint64_t)!step->repeats << *pattern % 64;
        }
    }
    return compiled;
}

void cue_filter_init(CueFilter *filter, const Lexis *lexis)
{
    *filter = (CueFilter){0};
    for (unsigned i = 0; i < MAX_CUES && lexis->cues[i].before; i++) {
        Steps before = filter->cues[i].before = compile(lexis->cues[i].before);
        Steps after = filter->cues[i].after = compile(lexis->cues[i].after);
        filter->cues[i].reach = lexis->cues[i].reach;
        for (int kind = 0; kind < TOKEN_KINDS; kind++) {
            bool precedes = !before.count || step_takes(&before.steps[before.count - 1], (char)kind);
            bool follows = !after.count || after.steps->repeats || step_takes(after.steps, (char)kind);
            filter->before[kind] |= (uint32_t)precedes << i;
            filter->after[kind] |= (uint32_t)follows << i;
        }
    }
}

static bool fits_before(const Steps *before, const Token *first, const Token *token)
{
    if (token - first < before->count)
        return false;
    token -= before->count;
    for (unsigned i = 0; i < before->count; i++)
        if (!step_takes(&before->steps[i], token[i].kind))
            return false;
    return true;
}

static bool fits_after(const Steps *after, const Token *token, const Token *last)
{
    token++;
    for (const Step *step = after->steps; step < after->steps + after->count; step++) {
        int taken = 0;
        for (; taken < (step->repeats ? MAX_REPEATS : 1) && token <= last && step_takes(step, token->kind);
             taken++)
            token += token->partner + 1;
        if (!taken && !step->repeats)
            return false;
    }
    return true;
}

bool cue_fits(const CueFilter *filter, const Token *first, const Token *token, const Token *last)
{
    for (uint32_t candidates = cue_candidates(filter, token); candidates; candidates &= candidates - 1) {
        unsigned i = (unsigned)__builtin_ctz(candidates);
        if (token->reach <= filter->cues[i].reach && fits_after(&filter->cues[i].after, token, last) &&
            fits_before(&filter->cues[i].before, first, token))
            return true;
    }
    return false;
}
