/* The primitives of the `does` language, which docs/libraries.md describes. */
#pragma once

/* clang-format off */
#define PRIMITIVES(X) \
    X(read) X(write) X(remove) X(touch) X(count) X(flush) X(purge) X(other) X(lock) X(flight) X(scan) \
    X(command) X(hiredis) X(resp) X(unprefixed) \
    X(text) X(printf) X(braces) X(join) X(replace) X(slice) X(between) X(same) X(encode) X(number) \
    X(length) X(lossy) X(coarse) X(version) X(digest) X(serialize) X(parse) X(buffer) X(store) X(append) \
    X(items) X(keys) X(values) X(entries) X(from_entries) X(merge) X(zip) X(push) X(update) X(get) \
    X(element) X(map) X(select) X(sorted) X(sorted_by) X(unordered) \
    X(call) X(apply) X(bind) X(rescue) X(raise) X(parameters) X(variable) X(varargs) X(arguments) X(route) \
    X(make) X(is) X(given) X(nonzero) X(contains) X(attribute) X(name_of) X(class_of) X(module_of) \
    X(project) X(import) X(instance) X(setting) X(environment) X(request) X(ambient) X(stash) X(stashed) \
    X(unstable) X(opaque) X(absorb) X(error_of) X(failed) X(missing) X(ignore) X(print)
/* clang-format on */
