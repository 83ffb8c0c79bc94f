/* What the files of project/ share. */
#pragma once

#include <pthread.h>
#include <time.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/map.h"
#include "frontend/clang/clang.h"
#include "project/cache.h"
#include "project/open.h"
#include "project/scope.h"
#include "project/vocabulary.h"

typedef struct FileState {
    Program *program;
    Place place;
    Sym foreign; /* the language, when keylint does not read it */
    bool absent; /* it was removed after the program was opened */

    /* index.c */
    const Entry *entry; /* NULL until indexed */
    Entry *own_entry;   /* the same, unless that is in the cache's mapping */
    Sym unread;         /* why it may hold cache code that cannot be read */

    /* source.c; `text_lock` guards the setting of these */
    pthread_mutex_t text_lock;
    atomic_bool has_text, is_consulted; /* the second: a kept step rests on its text */
    Buffer text;
    Sym text_problem;
    _Atomic(struct Lines *) lines;
    atomic_uint_least64_t content; /* a hash of the text; 0 until it is indexed or read */
    struct Steps *steps;           /* steps.c; NULL until needed */

    /* units.c; `unit_lock` guards the lowering of the unit and its bodies */
    pthread_mutex_t unit_lock;
    _Atomic(Unit *) unit;
    Unit *twin; /* of a decoded unit, as its front end made it; NULL until needed */
    bool unit_decoded, unit_unsaved;
    Arena dependency_arena;
    SymList dependencies; /* from the root where they are inside it */
} FileState;

typedef enum { EDIT_NONE, EDIT_REPLACED, EDIT_REMOVED } EditKind;

/* An overlay, kept. */
typedef struct {
    Sym path;
    EditKind kind;
    Buffer text;
} Edit;

/* Each SourceFile that was made. Any thread may add one. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    Map by_path;
    FileList all;
} Registry;

/* What an answer rests on: the text of sources, or only which files there are and what the manifests say. */
enum { OF_TEXT, OF_LAYOUT, BASIS_COUNT };

typedef struct {
    Arena arena;
    Map by_key;
} Answers;

/* What is worked out on first use, and forgotten when a file changes. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    _Atomic(struct Definitions *) definitions[LANG_COUNT];
    Map fingerprints;

    pthread_mutex_t answers_lock;
    Answers answers[BASIS_COUNT];

    pthread_mutex_t mentions_lock;
    Arena mentions_arena;
    struct Mentions *mentions[LANG_COUNT];

    pthread_mutex_t made_lock; /* recursive; guards the rest, which is program_memo()'s */
    Arena made_arena;
    Map made;
    struct Made *last_made;
} Memo;

typedef enum {
    ASKED_PATH,  /* what is there, if anything */
    ASKED_FLAGS, /* with which a source is lowered */
    ASKED_TEXT,
    ASKED_UNIT,
    ASKED_DEFINITIONS,
    ASKED_MENTIONS,
    ASKED_IMPORT,
} QuestionKind;

typedef struct {
    QuestionKind kind;
    Language language; /* of a search */
    Sym subject;       /* a path, an identifier or a module */
    Sym origin;        /* the path that an import is in; otherwise NULL */
} Question;

typedef struct {
    uint64_t hash; /* 0 when it cannot be promised to show a change */
    FileList files;
} Reply;

/* Questions, each once, in the order of asking. */
typedef struct {
    Arena arena;
    Map heard;
    LIST(Question) questions;
} Listener;

/* What has been asked of the disk and the index. Any thread may add to it. */
typedef struct {
    pthread_mutex_t lock;
    Listener listener;
} Footprint;

typedef struct {
    atomic_uint_least64_t walk_ns, index_ns, lower_ns;
    atomic_uint_least64_t bytes_indexed;
    atomic_uint files_indexed, files_cached, units_lowered, units_cached, bodies_lowered;
    atomic_uint steps_taken;
    bool result_cached;
} Tally;

enum { SECOND_NS = 1000000000 };

static inline uint64_t nanoseconds_since(double start)
{
    return (uint64_t)((clock_seconds() - start) * SECOND_NS);
}

struct Program {
    ProgramOptions options;
    Arena arena;
    Progress own_progress; /* for options that have none */
    struct timespec opened;
    Scope scope;
    const char *config_path, *repository;
    Config *config;
    uint64_t settings_hash;
    Apis *apis;
    ClangSession *clang;
    Cache *cache;
    const char *cache_folder; /* NULL with no cache */

    /* What the walk found, each in path order. */
    FileList files, foreign, unread_folders;
    SymList manifests;
    uint32_t skipped_folders[SKIP_COUNT];
    Map unentered; /* links, and folders that were not listed, by path_key() */
    uint64_t unentered_hash;

    LIST(Edit *) edits;
    Map edit_by_path;
    bool edited;              /* since it was opened */
    atomic_bool is_unsettled; /* a file changed on disk during the run, so no result is stored */

    Registry *registry;
    Memo *memo;
    Footprint *footprint;
    Tally tally;
};

/* files.c */
int compare_files(const void *a, const void *b);
FileList files_copy(Arena *arena, FileList files);
/* The file of this path, made if need be. */
SourceFile *register_file(const Program *program, const char *path, Language language, Place place);
SourceFile *registered_file(const Program *program, const char *path);
/* NULL when the disk's version stands. */
const Edit *edit_of(const Program *program, const char *path);
/* Whether the path names a regular file, with the overlays in place. */
bool file_exists(const Program *program, const char *path);

/* footprint.c */
/* Results for an older revision or for unsaved text would push out those that the next run needs. */
bool saves_results(const Program *program);
void note_question(const Program *program, QuestionKind kind, Language language, const char *subject);

/* questions.c */
/* From now on it hears what this thread asks. Gives the one before. Either may be NULL. */
Listener *listen_with(Listener *listener);
void listener_add(Listener *listener, Question question);
void overhear(Question question);
/* Appends the question with its answer. False when that cannot be promised to show a change. */
bool question_write(Program *program, Question question, Buffer *out);
/* The first of the written questions; empty when there is none. */
Blob question_take(Blob *stored);
bool question_holds(Program *program, Blob stored);

/* mentions.c */
FileList search_mentions(Program *program, Arena *arena, Language language, Sym identifier);
/* Call it when the file has been indexed again. */
void mentions_update(Program *program, SourceFile *file);
void save_mentions(Program *program);

/* search.c */
/* An unread file is reported as such, and not traced. */
bool is_traced(const SourceFile *file);
FileList search_definitions(Program *program, Arena *arena, Language language, Sym identifier);

/* steps.c */
void steps_forget(SourceFile *file);
void save_steps(Program *program);

/* memo.c */
/* After a change to nothing but the text of this source. */
void memo_forget_text(Memo *memo, Sym path);
void memo_forget(Memo *memo);

/* overlay.c */
void store_overlay(Program *program, Overlay overlay);
/* Adds the path to the lists of files and manifests, or takes it off them. True when they changed. */
bool relist_path(Program *program, const char *path);

/* walk.c */
void walk_project(Program *program);
/* Puts the lists in path order, and gives each file its `index`. */
void sort_listings(Program *program);

/* source.c */
enum { MAX_SOURCE_BYTES = 16 << 20 };
typedef enum { READ_WHOLE, READ_FAILED, READ_TOO_LARGE } ReadResult;
/* Replaces the buffer's content with the file's text, or with its start when it is too large. On failure
 * errno says why. */
ReadResult source_read(const Program *program, const char *path, Buffer *text);
/* NULL for READ_WHOLE. */
Sym read_problem(ReadResult result, int cause);
/* The name that iconv has for text that starts so, or NULL when it is not UTF-16. */
const char *utf16_encoding(const char *text, size_t length);
/* Records the hash of the file's text, or that it has changed during the run. 0 records nothing. */
void note_content(SourceFile *file, uint64_t content);
/* 0 when the file cannot be read. */
uint64_t text_version(SourceFile *file);
void source_forget(SourceFile *file);

/* stamp.c */
/* What the file's size and times come to; 0 when they are too recent to show a further change. */
uint64_t stamp_of(const Program *program, const char *path);
/* The hash of the text that the file had when it last had this stamp; 0 when unknown. */
uint64_t stamp_recall(const Program *program, const char *path, uint64_t stamp);
void stamp_remember(const Program *program, const char *path, uint64_t stamp, uint64_t content);
/* Differs whenever the path's content does, or it appears or goes. 0 when that cannot be promised. */
uint64_t path_fingerprint(Program *program, Sym path);
/* Call it before storing any: one that was taken before its file was read would miss a change in between. */
void fingerprints_forget(Program *program);

/* index.c */
void index_files(Program *program, FileList files);
void index_forget(SourceFile *file);

/* units.c */
FileList resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module);
static inline bool may_not_recur(const Unit *unit)
{
    return unit->failure && !unit->fails_always;
}
void unit_forget(SourceFile *file);
/* Keeps the unit in the cache although this run does not read it. Gives its key there. */
uint64_t unit_keep(Program *program, SourceFile *file);
void save_units(Program *program);

typedef enum {
    RECORD_STAMP = 1,
    RECORD_ENTRY,
    RECORD_UNIT,
    RECORD_STEPS,
    RECORD_MENTIONS,
    RECORD_RESULT
} RecordKind;
