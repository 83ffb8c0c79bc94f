/* Gives each file its entry in the lexical index, from the cache or from the lexer. No text is kept. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "project/lexer.h"
#include "project/state.h"

enum {
    /* A file that is too large to parse is still searched for cache code, up to this size. */
    MAX_SEARCHED_BYTES = 256 << 20,
    PIECE_BYTES = 1 << 20,
    PIECE_OVERLAP = 256,
};

typedef struct {
    Lexer *lexers[LANG_COUNT];
    Buffer text;
} Scratch;

typedef struct {
    Program *program;
    FileList files;
    Scratch *scratch; /* for each worker */
} Job;

static Lexer *lexer_for(const Program *program, Scratch *scratch, Language language)
{
    if (!scratch->lexers[language])
        scratch->lexers[language] = lexer_new(program->apis, language);
    return scratch->lexers[language];
}

static Text text_of(const Buffer *buffer)
{
    return (Text){buffer->data, (uint32_t)buffer->length};
}

/* For a language that has no rows. "redistribute" is in every licence. */
static bool names_a_cache(const char *text)
{
    static const char *const words[] = {"redis", "valkey", "memcache", "memcached"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (const char *at = text; (at = strcasestr(at, words[i])); at++) {
            const char *end = at + strlen(words[i]);
            if (!islower((uint8_t)*end) && !(isupper((uint8_t)end[-1]) && isupper((uint8_t)*end)))
                return true;
        }
    }
    return strstr(text, "Rails.cache") || strstr(text, "@Cacheable") || strstr(text, "IDistributedCache");
}

static Entry *lex(const Program *program, Scratch *scratch, const SourceFile *file)
{
    if (file->state->foreign)
        return entry_new(names_a_cache(scratch->text.data) ? ENTRY_SEED : 0);
    Lexer *lexer = lexer_for(program, scratch, file->language);
    lexer_read_code(lexer, text_of(&scratch->text));
    return lexer_finish(lexer);
}

/* Reads the words of a file in pieces. False when some of it was not read. */
static bool search_pieces(const Program *program, const char *path, Lexer *lexer, Buffer *piece)
{
    int descriptor = openat(program->scope.root_descriptor, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool whole = fstat(descriptor, &status) == 0 && status.st_size <= MAX_SEARCHED_BYTES;
    for (off_t offset = 0; whole && offset < status.st_size; offset += PIECE_BYTES) {
        piece->length = 0;
        whole = lseek(descriptor, offset, SEEK_SET) == offset &&
                descriptor_read(descriptor, piece, PIECE_BYTES + PIECE_OVERLAP);
        if (whole)
            lexer_read_words(lexer, text_of(piece));
    }
    close(descriptor);
    return whole;
}

/* A file that could not be read whole is a seed unless it was searched and has no cache code. */
static Entry *entry_of_unread(const Program *program, Scratch *scratch, const SourceFile *file,
                              ReadResult result)
{
    if (file->state->foreign)
        return entry_new(0);
    if (result != READ_TOO_LARGE || edit_of(program, file->path) ||
        utf16_encoding(scratch->text.data, scratch->text.length))
        return entry_new(ENTRY_SEED);
    Lexer *lexer = lexer_for(program, scratch, file->language);
    bool whole = search_pieces(program, file->path, lexer, &scratch->text);
    Entry *entry = lexer_finish(lexer);
    entry->flags |= whole ? 0 : ENTRY_SEED;
    return entry;
}

static bool may_be_minified(const SourceFile *file)
{
    return file->language == LANG_JS &&
           place_skipping((Place){.lifted = file->state->place.lifted}, SKIP_MINIFIED).skips;
}

static uint64_t entry_key(const SourceFile *file, uint64_t content)
{
    uint64_t reading = hash_mix(file->state->foreign ? LANG_COUNT : file->language, may_be_minified(file));
    return hash_mix(hash_mix(RECORD_ENTRY, reading), content);
}

static bool recall_entry(Program *program, SourceFile *file, uint64_t content)
{
    Blob blob = content ? cache_get(program->cache, entry_key(file, content)) : (Blob){0};
    const Entry *entry = blob.data;
    if (blob.size < sizeof *entry || blob.size != entry_size(entry) || !entry->slot_count)
        return false;
    file->state->entry = entry;
    note_content(file, content);
    program->tally.files_cached++;
    return true;
}

static void find_entry(Program *program, Scratch *scratch, SourceFile *file)
{
    FileState *state = file->state;
    uint64_t stamp = stamp_of(program, file->path);
    uint64_t recalled = stamp_recall(program, file->path, stamp);
    if (recall_entry(program, file, recalled))
        return;
    Buffer *text = &scratch->text;
    ReadResult result = source_read(program, file->path, text);
    Sym problem = read_problem(result, errno);
    uint64_t content = program->cache && !problem ? hash_bytes(text->data, text->length) : 0;
    if (content && content != recalled)
        stamp_remember(program, file->path, stamp, content);
    if (recall_entry(program, file, content))
        return;
    note_content(file, content);
    program->tally.files_indexed++;
    program->tally.bytes_indexed += text->length;
    if (may_be_minified(file) && looks_minified(text->data, text->length))
        state->own_entry = entry_new(ENTRY_MINIFIED);
    else
        state->own_entry =
            problem ? entry_of_unread(program, scratch, file, result) : lex(program, scratch, file);
    state->entry = state->own_entry;
    state->unread = state->entry->flags & ENTRY_SEED ? problem : NULL;
    if (content && !program->edited)
        cache_put(program->cache, entry_key(file, content), state->entry, entry_size(state->entry));
}

static void index_file(void *context, size_t index, unsigned worker)
{
    Job *job = context;
    SourceFile *file = job->files.items[index];
    if (file->state->entry)
        return;
    find_entry(job->program, &job->scratch[worker], file);
    if (!file->skip && (file->state->entry->flags & ENTRY_MINIFIED))
        file->skip = SKIP_MINIFIED;
    job->program->options.progress->indexed++;
}

void index_files(Program *program, FileList files)
{
    double start = clock_seconds();
    unsigned jobs = program->options.jobs;
    Job job = {program, files, xcalloc(jobs, sizeof(Scratch))};
    parallel_for(jobs, files.count, index_file, &job);
    for (unsigned i = 0; i < jobs; i++) {
        for (int language = 0; language < LANG_COUNT; language++)
            lexer_free(job.scratch[i].lexers[language]);
        buffer_free(&job.scratch[i].text);
    }
    free(job.scratch);
    program->tally.index_ns += nanoseconds_since(start);
}

void index_forget(SourceFile *file)
{
    FileState *state = file->state;
    free(state->own_entry);
    state->entry = state->own_entry = NULL;
    state->unread = NULL;
    file->skip = place_skip(state->place);
}
