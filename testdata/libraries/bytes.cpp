#include <hiredis/hiredis.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

static void copy_key(std::vector<char> &key, const std::string &name)
{
    std::string text = "copied:" + name;
    key.resize(0);
    std::copy(text.begin(), text.end(), std::back_inserter(key));
}

void bytes(redisContext *c, const std::string &name, int id)
{
    std::vector<char> key;
    copy_key(key, name);
    std::vector<const char *> argv{"DEL"};
    argv.push_back(&key[0]);
    redisCommandArgv(c, argv.size(), &argv[0], nullptr); //= delete copied:{name}

    std::vector<char> buffer(64);
    std::snprintf(buffer.data(), buffer.size(), "printed:%d", id);
    redisCommand(c, "GET %s", buffer.data()); //= read printed:{id}

    std::vector<char> joined{'j', ':'};
    joined.insert(joined.end(), name.begin(), name.end());
    redisCommand(c, "GET %b", joined.data(), joined.size()); //= read j:{name}
}
