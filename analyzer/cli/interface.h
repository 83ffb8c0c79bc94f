/* The commands and options. These two tables drive parsing, the help, the man page and the completions. */
#pragma once

#include "audit/options.h"
#include "gate/gate.h"
#include "rules/rules.h"

typedef struct Invocation Invocation;

/* Options come in groups, and a command takes whole groups. */
enum {
    TAKES_PROJECT = 1 << 0,
    TAKES_OUTPUT = 1 << 1,
    TAKES_SCOPE = 1 << 2,
    TAKES_VERDICT = 1 << 3,
    TAKES_CHECK = 1 << 4,
    TAKES_BASELINE = 1 << 5,
    TAKES_LOCK = 1 << 6,
    TAKES_LSP = 1 << 15,
    TAKES_AUDIT = 1 << 16,
};

/* What a shell can offer for an argument. */
typedef enum {
    COMPLETE_NOTHING,
    COMPLETE_FILE,
    COMPLETE_FOLDER,
    COMPLETE_FORMAT,
    COMPLETE_RULE,
    COMPLETE_CHOICE, /* the argument's name lists them, with `|` between */
} Completion;

typedef struct {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;  /* NULL hides the command from the help */
    unsigned takes;
    Completion completion;
    /* With EXIT_MISUSE it sets the error. */
    ExitStatus (*run)(Invocation *invocation, Error *error);
} Command;

typedef struct {
    const char *name;     /* without dashes */
    const char *argument; /* NULL for a flag */
    const char *help;
    unsigned group; /* 0 for every command */
    Completion completion;
    /* Reads the argument into the Invocation's field at `offset`. */
    bool (*read)(Invocation *invocation, void *field, const char *argument, Error *error);
    size_t offset;
    char letter; /* may be 0 */
} Option;

/* The first command is the default. */
extern const Command COMMANDS[];
extern const size_t COMMAND_COUNT;
extern const Option OPTIONS[];
extern const size_t OPTION_COUNT;

#define USAGE "keylint [COMMAND] [OPTIONS] [PATH...] [-- COMPILER_FLAGS]"

/* By ExitStatus. */
extern const char *const EXIT_MEANINGS[EXIT_NOT_ANALYSED + 1];

static inline bool command_takes(const Command *command, const Option *option)
{
    return !option->group || (command->takes & option->group);
}

typedef struct {
    const Format *format;
    const char *path; /* NULL for standard output */
} Output;

typedef LIST(Output) OutputList;

/* One command line, read. */
struct Invocation {
    Arena *arena;
    const Command *command;
    bool command_named;
    SymList operands;
    ProgramOptions project; /* without `paths` */
    GateOptions gate;
    AuditOptions audit;
    Output output;
    OutputList reports;
    Level fail_on;
    bool unfold, stats, prune, compatible, stdio, help, version;
};

bool invocation_parse(Arena *arena, int count, char **arguments, Invocation *invocation, Error *error);
/* The help of the command that was named, else of the program. */
void help_print(Buffer *out, const Invocation *invocation);
/* The option's help, with the formats where it takes one. */
const char *option_help(Arena *arena, const Option *option);
SymList format_names(Arena *arena);
/* The names of the commands that are not hidden. */
SymList command_names(Arena *arena);
/* NULL for an unknown name, with an error that suggests the nearest. */
const Rule *rule_named(Arena *arena, const char *name, Error *error);
