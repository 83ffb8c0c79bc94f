#include "cli/session.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/suggest.h"
#include "cli/progress.h"

typedef struct {
    double start, opened, analysed, concluded;
} Times;

/* With no command named, a first operand that is no file may be a mistyped command. */
static bool check_first_operand(const Invocation *invocation, Error *error)
{
    struct stat status;
    if (invocation->command_named || !invocation->operands.count)
        return true;
    const char *operand = invocation->operands.items[0];
    if (strpbrk(operand, "./") || stat(operand, &status) == 0)
        return true;
    return fail(error, "`%s` is neither a file nor a command; did you mean `keylint %s`?", operand,
                nearest_name(operand, command_names(invocation->arena)));
}

static bool names_only_files(SymList paths)
{
    struct stat status;
    EACH(path, paths)
        if (stat(*path, &status) != 0 || S_ISDIR(status.st_mode))
            return false;
    return paths.count > 0;
}

/* A run that has nothing to look at must not pass, unless a hook named files that are all to be skipped. */
static bool check_has_source(Arena *arena, const Program *program, Error *error)
{
    const ProgramOptions *options = program_options(program);
    ProgramCounts counts = program_counts(program, arena);
    bool skipped = false;
    for (Skip skip = 0; skip < SKIP_COUNT; skip++)
        skipped |= counts.skipped[skip] || counts.skipped_folders[skip];
    bool unread = false;
    UnreadList places = program_unread(program, arena);
    EACH(place, places)
        unread |= place->file->selected;
    if (counts.selected || unread ||
        (options->force_exclude && (skipped || names_only_files(options->paths))))
        return true;
    return fail(error, "%s%s: no C, C++, Python, PHP, Go, JavaScript or TypeScript source to read%s",
                options->paths.count ? options->paths.items[0] : ".",
                options->paths.count > 1 ? " and the other paths" : "",
                skipped ? "; tests, dependencies and ignored files are skipped unless they are named" : "");
}

static void print_stats(const Program *program, const Times *times)
{
    const double ms = 1000;
    const double kibi = 1024;
    ProgramStats stats = program_stats(program);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    fprintf(stderr, "open     %8.1f ms\n", (times->opened - times->start) * ms);
    fprintf(stderr, "  walk   %8.1f ms\n", stats.walk_seconds * ms);
    fprintf(stderr, "  index  %8.1f ms  %u files read (%.1f MiB), %u from the cache\n",
            stats.index_seconds * ms, stats.files_indexed, (double)stats.bytes_indexed / kibi / kibi,
            stats.files_cached);
    fprintf(stderr, "analyse  %8.1f ms%s\n", (times->analysed - times->opened) * ms,
            stats.result_cached ? "  an earlier trace still holds"
            : stats.steps_taken ? sym_printf("  %u steps were not in the cache", stats.steps_taken)
                                : "");
    fprintf(stderr,
            "  parse  %8.1f ms  summed over %u jobs; %u files and %u bodies, %u files from the cache\n",
            stats.lower_seconds * ms, program_jobs(program), stats.units_lowered, stats.bodies_lowered,
            stats.units_cached);
    fprintf(stderr, "report   %8.1f ms\n", (times->concluded - times->analysed) * ms);
    fprintf(stderr, "total    %8.1f ms  peak memory %.1f MiB\n", (times->concluded - times->start) * ms,
            (double)usage.ru_maxrss / kibi);
}

ExitStatus session_run(Invocation *invocation, SymList paths, Job job, Error *error)
{
    if (!check_first_operand(invocation, error))
        return EXIT_MISUSE;
    Times times = {.start = clock_seconds()};
    Progress progress = {0};
    ProgramOptions options = invocation->project;
    options.paths = paths;
    options.progress = &progress;
    Ticker *ticker = ticker_start(&progress);
    Program *program = program_open(&options, error);
    times.opened = clock_seconds();
    Report report = {0};
    bool ok = program && check_has_source(invocation->arena, program, error) &&
              job.analyse(invocation, program, &report, error);
    times.analysed = clock_seconds();
    ticker_stop(ticker);

    ExitStatus status = ok ? job.conclude(invocation, &report, error) : EXIT_MISUSE;
    times.concluded = clock_seconds();
    if (ok && invocation->stats)
        print_stats(program, &times);
    if (program)
        program_close(program);
    return status;
}

ExitStatus session_run_on_root(Invocation *invocation, SymList paths, Job job, Error *error)
{
    const char *root = project_root(invocation->arena, paths, error);
    if (!root)
        return EXIT_MISUSE;
    SymList whole = {0};
    PUSH(invocation->arena, whole, sym(root));
    return session_run(invocation, whole, job, error);
}
