/* The tables of commands and options, and how each option's argument is read. */
#include "cli/interface.h"

#include <ctype.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/commands.h"
#include "project/config_shape.h"

enum { MAX_JOBS = 1024, MAX_SHARDS = 1000000, MAX_COUNT = 1000000000, WHOLE = 100 };

const char *const EXIT_MEANINGS[] = {
    [EXIT_CLEAN] = "nothing blocks",
    [EXIT_BLOCKED] = "findings block",
    [EXIT_MISUSE] = "wrong usage or configuration, no source to read, or a failed write",
    [EXIT_NOT_ANALYSED] = "nothing found blocks, but some cache code could not be analysed",
};

const Command COMMANDS[] = {
    {"check", "[PATH...]", "Report bad cache keys (the default command)",
     TAKES_PROJECT | TAKES_OUTPUT | TAKES_SCOPE | TAKES_VERDICT | TAKES_CHECK, COMPLETE_FILE, run_check},
    {"keys", "[PATH...]", "List every cache operation and its key template",
     TAKES_PROJECT | TAKES_OUTPUT | TAKES_SCOPE, COMPLETE_FILE, run_keys},
    {"init", "[PATH]", "Write keylint.json from what the project's keys show", TAKES_PROJECT, COMPLETE_FOLDER,
     run_init},
    {"baseline", "[PATH]", "Accept today's findings into keylint-baseline.json",
     TAKES_PROJECT | TAKES_BASELINE, COMPLETE_FOLDER, run_baseline},
    {"lock", "[PATH]", "Record each family's stored shape in keylint.lock", TAKES_PROJECT | TAKES_LOCK,
     COMPLETE_FOLDER, run_lock},
    {"audit", "URL...", "Hold a live Redis or memcached against the code, read-only",
     TAKES_PROJECT | TAKES_OUTPUT | TAKES_VERDICT | TAKES_AUDIT, COMPLETE_NOTHING, run_audit},
    {"explain", "[RULE]", "Print a rule's page, or list the rules", 0, COMPLETE_RULE, run_explain},
    {"lsp", "", "Serve an editor on standard input and output", TAKES_PROJECT | TAKES_LSP, COMPLETE_NOTHING,
     run_lsp},
    {"generate", "man|bash|zsh|fish|schema",
     "Print the man page, a shell's completions or the schema of keylint.json", 0, COMPLETE_CHOICE,
     run_generate},
};
const size_t COMMAND_COUNT = COUNT_OF(COMMANDS);

SymList command_names(Arena *arena)
{
    SymList names = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (COMMANDS[i].summary)
            PUSH(arena, names, sym(COMMANDS[i].name));
    return names;
}

SymList format_names(Arena *arena)
{
    SymList names = {0};
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        PUSH(arena, names, sym(FORMATS[i].name));
    return names;
}

const Rule *rule_named(Arena *arena, const char *name, Error *error)
{
    const Rule *rule = rule_find(name);
    if (!rule)
        fail(error, "there is no rule `%s`; did you mean `%s`?", name, nearest_name(name, rule_names(arena)));
    return rule;
}

/* Every reader has the same parameters, and few need them all. */
#define READER(name)                                                                                         \
    static bool name(Invocation *invocation __attribute__((unused)), void *field,                            \
                     const char *argument __attribute__((unused)), Error *error __attribute__((unused)))

READER(read_flag)
{
    *(bool *)field = true;
    return true;
}

READER(read_text)
{
    *(const char **)field = argument;
    return true;
}

READER(read_format)
{
    const Format *format = format_find(argument);
    *(const Format **)field = format;
    return format || fail(error, "there is no format `%s`; did you mean `%s`?", argument,
                          nearest_name(argument, format_names(invocation->arena)));
}

READER(read_output)
{
    *(const char **)field = strcmp(argument, "-") == 0 ? NULL : argument;
    return true;
}

READER(read_report)
{
    const char *equals = strchr(argument, '=');
    if (!equals || !equals[1])
        return fail(error, "`%s` is not FORMAT=FILE, such as sarif=keylint.sarif", argument);
    Output output = {0};
    if (!read_format(invocation, (void *)&output.format, sym_n(argument, (size_t)(equals - argument)), error))
        return false;
    read_output(invocation, (void *)&output.path, equals + 1, error);
    PUSH(invocation->arena, *(OutputList *)field, output);
    return true;
}

READER(read_rules)
{
    char *rest = arena_printf(invocation->arena, "%s", argument);
    SymList *rules = field;
    uint32_t before = rules->count;
    for (const char *name; (name = strsep(&rest, ", "));) {
        if (!*name)
            continue;
        if (!rule_named(invocation->arena, name, error))
            return false;
        PUSH(invocation->arena, *rules, sym(name));
    }
    return rules->count > before || fail(error, "it names no rule");
}

READER(read_fail_on)
{
    bool never = strcmp(argument, "never") == 0;
    Level *level = field;
    *level = never ? LEVEL_OFF : level_named(argument);
    return never || *level >= LEVEL_WARNING || fail(error, "`%s` is not error, warning or never", argument);
}

/* Digits up to `stop`, from 1 to `most`; otherwise 0. */
static uint32_t positive_number(const char *text, char stop, uint32_t most)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == stop && number <= most ? (uint32_t)number : 0;
}

READER(read_jobs)
{
    unsigned *jobs = field;
    *jobs = positive_number(argument, '\0', MAX_JOBS);
    return *jobs || fail(error, "`%s` is not a number from 1 to %d", argument, MAX_JOBS);
}

READER(read_count)
{
    uint32_t *count = field;
    *count = positive_number(argument, '\0', MAX_COUNT);
    return *count || fail(error, "`%s` is not a number from 1 to %d", argument, MAX_COUNT);
}

READER(read_percent)
{
    char *end;
    double *percent = field;
    *percent = strtod(argument, &end);
    return (*percent > 0 && *percent <= WHOLE && (!*end || strcmp(end, "%") == 0)) ||
           fail(error, "`%s` is not a percentage above 0 and up to 100", argument);
}

READER(read_shard)
{
    GateOptions *gate = field;
    const char *slash = strchr(argument, '/');
    gate->shards = slash ? positive_number(slash + 1, '\0', MAX_SHARDS) : 0;
    uint32_t shard = positive_number(argument, '/', gate->shards);
    gate->shard = shard - 1;
    return shard || fail(error, "`%s` is not K/N with K from 1 to N, such as 2/4", argument);
}

#define INTO(reader, field) reader, offsetof(Invocation, field)

const Option OPTIONS[] = {
    {"format", "FORMAT", "Print in this format", TAKES_OUTPUT, COMPLETE_FORMAT,
     INTO(read_format, output.format), 0},
    {"output", "FILE", "Write to this file in place of standard output", TAKES_OUTPUT, COMPLETE_FILE,
     INTO(read_output, output.path), 'o'},
    {"report", "FORMAT=FILE", "Also write this format to this file; may be repeated", TAKES_OUTPUT,
     COMPLETE_NOTHING, INTO(read_report, reports), 0},
    {"unfold", NULL, "List each of a first run's convention warnings", TAKES_CHECK, COMPLETE_NOTHING,
     INTO(read_flag, unfold), 0},
    {"select", "RULES", "Report only these rules, with commas between them", TAKES_VERDICT, COMPLETE_RULE,
     INTO(read_rules, gate.select), 0},
    {"ignore", "RULES", "Do not report these rules", TAKES_VERDICT, COMPLETE_RULE,
     INTO(read_rules, gate.ignore), 0},
    {"fail-on", "error|warning|never", "The lowest level that blocks (default: warning)", TAKES_VERDICT,
     COMPLETE_CHOICE, INTO(read_fail_on, fail_on), 0},
    {"diff", "REF", "Report only what the merge base with REF lacks", TAKES_CHECK, COMPLETE_NOTHING,
     INTO(read_text, gate.diff_ref), 0},
    {"shard", "K/N", "Report only the Kth of N shares", TAKES_SCOPE, COMPLETE_NOTHING, INTO(read_shard, gate),
     0},
    {"force-exclude", NULL, "Skip tests, dependencies and excluded files even when named", TAKES_SCOPE,
     COMPLETE_NOTHING, INTO(read_flag, project.force_exclude), 0},
    {"prune", NULL, "Drop the entries that are fixed, and accept nothing new", TAKES_BASELINE,
     COMPLETE_NOTHING, INTO(read_flag, prune), 0},
    {"compatible", NULL, "Record a changed shape although its key's version is the same", TAKES_LOCK,
     COMPLETE_NOTHING, INTO(read_flag, compatible), 0},
    {"stdio", NULL, "Has no effect; some editors pass it", TAKES_LSP, COMPLETE_NOTHING,
     INTO(read_flag, stdio), 0},
    {"verify", "COMMAND", "Compare the hottest values with what this prints for a key on its input",
     TAKES_AUDIT, COMPLETE_NOTHING, INTO(read_text, audit.verify), 0},
    {"sample", "PERCENT", "Read only this share of the keys", TAKES_AUDIT, COMPLETE_NOTHING,
     INTO(read_percent, audit.sample), 0},
    {"rate", "N", "Read at most N keys a second from each server (default: 20000 on a busy Redis)",
     TAKES_AUDIT, COMPLETE_NOTHING, INTO(read_count, audit.rate), 0},
    {"timeout", "SECONDS", "The longest wait for a server or for --verify (default: 10)", TAKES_AUDIT,
     COMPLETE_NOTHING, INTO(read_count, audit.timeout), 0},
    {"show-keys", NULL, "Print whole keys as examples, which may hold tokens", TAKES_AUDIT, COMPLETE_NOTHING,
     INTO(read_flag, audit.show_keys), 0},
    {"store", "NAME", "Use the code and the settings of this store in keylint.json", TAKES_AUDIT,
     COMPLETE_NOTHING, INTO(read_text, audit.store), 0},
    {"tls-ca", "FILE", "Trust these authorities in place of the system's", TAKES_AUDIT, COMPLETE_FILE,
     INTO(read_text, audit.tls_ca), 0},
    {"tls-cert", "FILE", "Present this client certificate", TAKES_AUDIT, COMPLETE_FILE,
     INTO(read_text, audit.tls_cert), 0},
    {"tls-key", "FILE", "The client certificate's key, unless its file has it", TAKES_AUDIT, COMPLETE_FILE,
     INTO(read_text, audit.tls_key), 0},
    {"config", "FILE", "Read this configuration in place of keylint.json", TAKES_PROJECT, COMPLETE_FILE,
     INTO(read_text, project.config_path), 0},
    {"build-dir", "DIR", "The folder that holds compile_commands.json", TAKES_PROJECT, COMPLETE_FOLDER,
     INTO(read_text, project.build_dir), 'p'},
    {"exhaustive", NULL, "Parse everything, not only what leads to a cache", TAKES_PROJECT, COMPLETE_NOTHING,
     INTO(read_flag, project.exhaustive), 0},
    {"jobs", "N", "Use this many processors (default: all)", TAKES_PROJECT, COMPLETE_NOTHING,
     INTO(read_jobs, project.jobs), 'j'},
    {"no-cache", NULL, "Neither read nor write the analysis cache", TAKES_PROJECT, COMPLETE_NOTHING,
     INTO(read_flag, project.no_cache), 0},
    {"cache-dir", "DIR", "Keep the analysis cache here, not under $XDG_CACHE_HOME", TAKES_PROJECT,
     COMPLETE_FOLDER, INTO(read_text, project.cache_dir), 0},
    {"stats", NULL, "Say on standard error where the time went", TAKES_PROJECT, COMPLETE_NOTHING,
     INTO(read_flag, stats), 0},
    {"help", NULL, "Print this help", 0, COMPLETE_NOTHING, INTO(read_flag, help), 'h'},
    {"version", NULL, "Print the version", 0, COMPLETE_NOTHING, INTO(read_flag, version), 'V'},
};
const size_t OPTION_COUNT = COUNT_OF(OPTIONS);
