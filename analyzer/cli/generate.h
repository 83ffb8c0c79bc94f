/* The files that `keylint generate` makes from the tables of commands, options, formats and rules. */
#pragma once

#include "cli/interface.h"

typedef void Generator(Buffer *out, Arena *arena);

Generator generate_man, generate_bash, generate_zsh, generate_fish;
