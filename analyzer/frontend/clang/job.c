/* A message is its size and then its fields. Both ends are the same program, so one function for each kind
 * of message both writes and reads it. */
#include "frontend/clang/job.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <errno.h>

typedef struct {
    Buffer out;
    Arena *arena; /* NULL when writing */
    const char *in;
} Wire;

static void carry(Wire *wire, void *field, size_t size)
{
    if (wire->arena) {
        memcpy(field, wire->in, size);
        wire->in += size;
    } else {
        buffer_append(&wire->out, field, size);
    }
}

#define CARRY(wire, field) carry((wire), &(field), sizeof(field))

/* Carries a list's count, and makes room for the items when reading. */
#define CARRY_COUNT(wire, list)                                                                              \
    do {                                                                                                     \
        CARRY(wire, (list).count);                                                                           \
        if ((wire)->arena)                                                                                   \
            (list).items = (__typeof__((list).items))arena_alloc((wire)->arena,                              \
                                                                 ((list).count + 1) * sizeof *(list).items); \
    } while (0)

static void carry_text(Wire *wire, Text *text)
{
    CARRY(wire, text->length);
    if (wire->arena) {
        text->data = wire->in;
        wire->in += text->length + 1;
    } else {
        buffer_append(&wire->out, text->data, text->length);
        buffer_putc(&wire->out, '\0');
    }
}

static void carry_sym(Wire *wire, Sym *symbol)
{
    Text text = !*symbol ? (Text){"", 0} : (Text){*symbol, (uint32_t)strlen(*symbol)};
    carry_text(wire, &text);
    if (wire->arena)
        *symbol = sym_n(text.data, text.length);
}

static void carry_syms(Wire *wire, SymList *symbols)
{
    CARRY_COUNT(wire, *symbols);
    EACH(symbol, *symbols)
        carry_sym(wire, symbol);
}

static void carry_job(Wire *wire, Job *job)
{
    carry_sym(wire, &job->library);
    carry_sym(wire, &job->root);
    CARRY(wire, job->seconds);
    CARRY(wire, job->is_cxx);
    CARRY(wire, job->puts_off_bodies);
    CARRY(wire, job->lacks_context);
    carry_syms(wire, &job->arguments);
    carry_sym(wire, &job->preamble.path);
    carry_sym(wire, &job->preamble.text);
    carry_syms(wire, &job->preamble.arguments);
    CARRY(wire, job->preamble.plain_parses);
    CARRY_COUNT(wire, job->sources);
    EACH(source, job->sources) {
        carry_sym(wire, &source->path);
        carry_text(wire, &source->text);
        CARRY(wire, source->is_dependency);
    }
    CARRY_COUNT(wire, job->links);
    EACH(link, job->links) {
        carry_sym(wire, &link->path);
        carry_sym(wire, &link->text);
    }
    CARRY_COUNT(wire, job->routes);
    EACH(route, job->routes) {
        CARRY(wire, route->source);
        CARRY(wire, route->guard);
        CARRY(wire, route->arm);
        CARRY(wire, route->taken);
        CARRY(wire, route->decided);
        CARRY(wire, route->has_calls);
        carry_sym(wire, &route->macro);
        CARRY_COUNT(wire, route->forcings);
        EACH(forcing, route->forcings)
            CARRY(wire, *forcing);
    }
}

static void carry_answer(Wire *wire, Answer *answer)
{
    carry_syms(wire, &answer->read);
    carry_syms(wire, &answer->missing);
    carry_text(wire, &answer->unit);
}

static bool transfer(int socket, void *bytes, size_t size, bool sending)
{
    for (char *at = bytes; size;) {
        ssize_t done =
            TEMP_FAILURE_RETRY(sending ? send(socket, at, size, MSG_NOSIGNAL) : recv(socket, at, size, 0));
        if (done <= 0)
            return false;
        at += done;
        size -= (size_t)done;
    }
    return true;
}

static bool wire_send(int socket, Wire *wire)
{
    bool sent = transfer(socket, &wire->out.length, sizeof wire->out.length, true) &&
                transfer(socket, wire->out.data, wire->out.length, true);
    buffer_free(&wire->out);
    return sent;
}

static bool wire_receive(int socket, Wire *wire)
{
    size_t size = 0;
    if (!transfer(socket, &size, sizeof size, false))
        return false;
    char *bytes = arena_alloc(wire->arena, size);
    wire->in = bytes;
    return transfer(socket, bytes, size, false);
}

bool job_send(int socket, const Job *job)
{
    Wire wire = {0};
    carry_job(&wire, (Job *)job);
    return wire_send(socket, &wire);
}

bool job_receive(int socket, Arena *arena, Job *job)
{
    Wire wire = {.arena = arena};
    *job = (Job){0};
    if (!wire_receive(socket, &wire))
        return false;
    carry_job(&wire, job);
    return true;
}

bool answer_send(int socket, const Answer *answer)
{
    Wire wire = {0};
    carry_answer(&wire, (Answer *)answer);
    return wire_send(socket, &wire);
}

bool answer_receive(int socket, Arena *arena, Answer *answer)
{
    Wire wire = {.arena = arena};
    *answer = (Answer){0};
    if (!wire_receive(socket, &wire))
        return false;
    carry_answer(&wire, answer);
    return true;
}
