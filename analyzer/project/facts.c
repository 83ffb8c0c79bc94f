/* What an open program says about itself. */
#include "project/state.h"

const char *program_root(const Program *program)
{
    return program->scope.root;
}

const char *program_repository(const Program *program)
{
    return program->repository;
}

const ProgramOptions *program_options(const Program *program)
{
    return &program->options;
}

const char *program_config_path(const Program *program)
{
    return program->config_path;
}

const Config *program_config(const Program *program)
{
    return program->config;
}

const Apis *program_apis(const Program *program)
{
    return program->apis;
}

unsigned program_jobs(const Program *program)
{
    return program->options.jobs;
}

bool program_exhaustive(const Program *program)
{
    return program->options.exhaustive;
}

UnreadList program_unread(const Program *program, Arena *arena)
{
    FileList files = {0};
    EACH(file, program->files)
        if (!(*file)->skip && (*file)->state->unread)
            PUSH(arena, files, *file);
    EACH(folder, program->unread_folders)
        if (!(*folder)->skip && (*folder)->state->unread)
            PUSH(arena, files, *folder);
    SORT(files, compare_files);
    UnreadList unread = {0};
    EACH(file, files)
        PUSH(arena, unread, (Unread){*file, (*file)->state->unread});
    return unread;
}

static void count_foreign(Arena *arena, ProgramCounts *counts, const SourceFile *file)
{
    EACH(count, counts->foreign) {
        if (count->language == file->state->foreign) {
            count->files++;
            return;
        }
    }
    PUSH(arena, counts->foreign, (ForeignCount){file->state->foreign, 1, file->path});
}

ProgramCounts program_counts(const Program *program, Arena *arena)
{
    ProgramCounts counts = {0};
    for (int skip = 0; skip < SKIP_COUNT; skip++)
        counts.skipped_folders[skip] = program->skipped_folders[skip];
    EACH(file, program->files) {
        counts.files += !(*file)->skip;
        if ((*file)->skip)
            counts.skipped[(*file)->skip] += (*file)->selected;
        else
            counts.selected += (*file)->selected;
    }
    EACH(file, program->foreign)
        if ((*file)->state->entry->flags & ENTRY_SEED)
            count_foreign(arena, &counts, *file);
    return counts;
}

ProgramStats program_stats(const Program *program)
{
    const Tally *tally = &program->tally;
    return (ProgramStats){
        .walk_seconds = (double)tally->walk_ns / SECOND_NS,
        .index_seconds = (double)tally->index_ns / SECOND_NS,
        .lower_seconds = (double)tally->lower_ns / SECOND_NS,
        .bytes_indexed = tally->bytes_indexed,
        .files_indexed = tally->files_indexed,
        .files_cached = tally->files_cached,
        .units_lowered = tally->units_lowered,
        .units_cached = tally->units_cached,
        .steps_taken = tally->steps_taken,
        .result_cached = tally->result_cached,
        .bodies_lowered = tally->bodies_lowered,
    };
}
