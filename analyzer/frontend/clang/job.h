/* What a worker is asked to do, and how that and its answer cross the socket. */
#pragma once

#include "base/buffer.h"
#include "ir/source.h"

typedef struct {
    Sym path; /* from the root */
    Text text;
    bool is_dependency; /* what it defines is a library's */
} JobSource;

/* A header that exists only in memory, and includes one of the project's under another name. */
typedef struct {
    Sym path, text;
} Link;

/* An `#if` or `#elif` line, and the value to give it. */
typedef struct {
    Span directive;
    bool value;
} Forcing;

/* A way through a preprocessor guard that bears on the cache. */
typedef struct {
    uint32_t source;
    Span guard, arm;
    bool taken;     /* false for the way around a guard that has no `#else` */
    bool has_calls; /* so that never seeing it is a gap */
    Sym macro;
    bool decided;           /* by the compiler's flags, or by default */
    LIST(Forcing) forcings; /* none when it is decided, or beyond the limits */
} Route;

typedef LIST(Route) RouteList;

/* What a C++ file may use without including, when a header that would have is missing. */
#define STANDARD_CXX_INCLUDES                                                                                \
    "#include <algorithm>\n#include <array>\n#include <chrono>\n#include <cstdio>\n#include <cstdlib>\n"     \
    "#include <cstring>\n#include <functional>\n#include <iomanip>\n#include <iostream>\n#include <map>\n"   \
    "#include <memory>\n#include <mutex>\n#include <optional>\n#include <set>\n#include <sstream>\n"         \
    "#include <string>\n#include <string_view>\n#include <unordered_map>\n#include <unordered_set>\n"        \
    "#include <vector>\n"

/* See preamble.h. */
typedef struct {
    Sym path; /* "" for none */
    Sym text;
    SymList arguments;
    uint32_t plain_parses; /* how many go without before it is worth making */
} Preamble;

typedef struct {
    Sym library, root;
    uint32_t seconds;
    bool is_cxx, puts_off_bodies;
    bool lacks_context; /* a header, or a file with a header missing: standard names may be undeclared */
    SymList arguments;
    Preamble preamble;
    LIST(JobSource) sources; /* the file, then the project's headers that it may include */
    LIST(Link) links;
    RouteList routes;
} Job;

typedef struct {
    SymList read;    /* absolute paths of the other headers that were read */
    SymList missing; /* headers that were not found, as they are written */
    Text unit;       /* by ir/codec */
} Answer;

/* Each is false when the other side has gone. What is received lives in the arena. */
bool job_send(int socket, const Job *job);
bool job_receive(int socket, Arena *arena, Job *job);
bool answer_send(int socket, const Answer *answer);
bool answer_receive(int socket, Arena *arena, Answer *answer);
