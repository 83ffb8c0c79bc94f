/* The command runs once for each key, with no shell. The key is on its standard input, where no other user
 * sees it and no program takes it for an option. Nothing that it prints is shown, since that may be a value.
 */
#include "audit/verify.h"

#include <string.h>
#include <wordexp.h>

#include "audit/backend.h"
#include "base/process.h"

/* The statuses of timeout(1), which runs the command. */
enum { TIMED_OUT = 124, NOT_RUNNABLE = 126, NOT_FOUND = 127 };

bool verify_command(Arena *arena, const AuditOptions *options, SymList *command, Error *error)
{
    wordexp_t words = {0};
    int problem = wordexp(options->verify, &words, WRDE_NOCMD | WRDE_UNDEF);
    if (problem == WRDE_BADVAL)
        return fail(error, "--verify: it uses a variable that is not set");
    if (problem)
        return fail(error, "--verify: it is a program and its arguments, with closed quotes and no shell "
                           "syntax; put a pipeline in a script");
    const char *runner[] = {"env",     "-u",  PASSWORD_VARIABLE,
                            "timeout", "-k1", sym_printf("%u", timeout_seconds(options))};
    for (size_t i = 0; i < COUNT_OF(runner); i++)
        PUSH(arena, *command, runner[i]);
    for (size_t i = 0; i < words.we_wordc; i++)
        PUSH(arena, *command, sym(words.we_wordv[i]));
    PUSH(arena, *command, NULL);
    bool named = words.we_wordc > 0;
    wordfree(&words);
    return named || fail(error, "--verify: it names no program");
}

typedef struct {
    Arena *arena;
    SymList command;
    const AuditOptions *options;
    Verdict *verdict;
    Value before, after;
} Verifier;

static bool same(const Buffer *a, const char *b, size_t length)
{
    return a->length == length && (!length || memcmp(a->data, b, length) == 0);
}

/* Most ways to print a value add a newline. */
static bool agrees(const Value *cached, const Buffer *truth)
{
    bool has_newline = truth->length && truth->data[truth->length - 1] == '\n';
    return cached->found && (same(&cached->bytes, truth->data, truth->length) ||
                             (has_newline && same(&cached->bytes, truth->data, truth->length - 1)));
}

static bool command_failed(const Verifier *verifier, const HotKey *hot, int status, Error *error)
{
    const char *key =
        verifier->options->show_keys
            ? arena_printf(verifier->arena, "`%s`", example_text(verifier->arena, hot->key))
            : arena_printf(verifier->arena, "a key of `%s` (--show-keys names it)", hot->tally->family->name);
    if (status == NOT_RUNNABLE || status == NOT_FOUND)
        return fail(error, "--verify: the command was not found, or cannot be run");
    if (status == TIMED_OUT)
        return fail(error, "--verify: the command gave no answer in %u s for %s; --timeout allows longer",
                    timeout_seconds(verifier->options), key);
    return fail(error, "--verify: the command ended with status %d for %s; status %d skips a key", status,
                key, VERIFY_SKIP_STATUS);
}

static bool fetch(Stream *stream, const HotKey *hot, Value *value, Error *error)
{
    return backend_of(stream->address)->fetch(stream, hot->key, value, error) ||
           backend_blame(stream->address, error);
}

/* A value that differs is read again: the application may have changed both it and its source meanwhile. */
static bool compare(Verifier *verifier, Stream *stream, const HotKey *hot, const Buffer *truth, Error *error)
{
    const Value *before = &verifier->before;
    const Value *after = &verifier->after;
    bool agreed = agrees(before, truth);
    if (!agreed && !fetch(stream, hot, &verifier->after, error))
        return false;
    if (agreed || agrees(after, truth)) {
        verifier->verdict->compared++;
    } else if (after->found && same(&before->bytes, after->bytes.data, after->bytes.length)) {
        verifier->verdict->compared++;
        PUSH(verifier->arena, verifier->verdict->differing, *hot);
    } else {
        verifier->verdict->unsteady++;
    }
    return true;
}

static bool verify_key(Verifier *verifier, Stream *stream, const HotKey *hot, Error *error)
{
    if (!fetch(stream, hot, &verifier->before, error))
        return false;
    verifier->verdict->touched |= verifier->before.touched;
    verifier->verdict->unsteady += !verifier->before.found;
    if (!verifier->before.found)
        return true;
    ProcessResult result;
    if (!process_run(verifier->command.items, &(Buffer){(char *)hot->key.data, hot->key.length, 0}, &result,
                     error))
        return false;
    verifier->verdict->skipped += result.status == VERIFY_SKIP_STATUS;
    bool ok = result.status == VERIFY_SKIP_STATUS ||
              (result.status ? command_failed(verifier, hot, result.status, error)
                             : compare(verifier, stream, hot, &result.out, error));
    process_result_free(&result);
    return ok;
}

bool verify_keys(Arena *arena, SymList command, AddressList servers, const AuditOptions *options,
                 HotKeys keys, uint32_t wanted, Verdict *verdict, Error *error)
{
    Verifier verifier = {.arena = arena, .command = command, .options = options, .verdict = verdict};
    Stream *streams = NEW_ARRAY(arena, Stream, servers.count);
    bool ok = true;
    for (uint32_t i = 0; ok && i < keys.count && verdict->compared < wanted; i++) {
        const HotKey *hot = &keys.items[i];
        Stream *stream = &streams[hot->server];
        const Address *address = &servers.items[hot->server];
        ok = (stream->context || backend_connect(stream, address, options, error) ||
              backend_blame(address, error)) &&
             verify_key(&verifier, stream, hot, error);
    }
    for (uint32_t i = 0; i < servers.count; i++)
        stream_close(&streams[i]);
    buffer_free(&verifier.before.bytes);
    buffer_free(&verifier.after.bytes);
    return ok && (verdict->compared || fail(error,
                                            "--verify compared nothing: of %u string values, the command "
                                            "skipped %u and %u changed meanwhile",
                                            keys.count, verdict->skipped, verdict->unsteady));
}
