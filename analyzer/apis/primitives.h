/* The primitives of the `does` language, which docs/libraries.md describes. */
#pragma once

#define PRIMITIVES(X)                                                                                        \
    X(read)                                                                                                  \
    X(write) X(remove) X(touch) X(count) X(flush) X(other) X(lock) X(flight) X(scan) X(command) X(hiredis)   \
        X(resp) X(unprefixed) X(text) X(printf) X(braces) X(join) X(replace) X(slice) X(same) X(encode)      \
            X(number) X(length) X(lossy) X(digest) X(serialize) X(parse) X(buffer) X(store) X(append)        \
                X(items) X(keys) X(values) X(entries) X(from_entries) X(merge) X(zip) X(push) X(update)      \
                    X(get) X(element) X(map) X(sorted) X(unordered) X(call) X(bind) X(parameters)            \
                        X(variable) X(varargs) X(route) X(make) X(is) X(given) X(nonzero) X(contains)        \
                            X(name_of) X(project) X(import) X(instance) X(setting) X(environment) X(request) \
                                X(ambient) X(stash) X(stashed) X(unstable) X(opaque) X(absorb) X(failed)     \
                                    X(missing) X(ignore)
