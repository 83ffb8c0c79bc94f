#include <hiredis/hiredis.h>

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

void bytes(redisContext *c, const std::string &name, int id)
{
    std::string text = "copied:" + name;
    std::vector<char> copied;
    std::copy(text.begin(), text.end(), std::back_inserter(copied));
    redisCommand(c, "GET %b", &copied[0], copied.size()); //= read copied:{name}

    std::vector<char> printed(64);
    std::snprintf(printed.data(), printed.size(), "printed:%d", id);
    redisCommand(c, "GET %s", printed.data()); //= read printed:{id}

    std::string padded(64, '\0');
    padded.resize(std::snprintf(&padded[0], padded.size(), "padded:%d", id));
    redisCommand(c, "GET %s", padded.c_str()); //= read padded:{id}
}

void lists(redisContext *c, const std::vector<std::string> &ids)
{
    std::vector<std::string> words{"MGET"};
    for (const auto &id : ids)
        words.push_back("each:" + id);
    std::vector<const char *> argv;
    for (const auto &word : words)
        argv.push_back(word.c_str());
    redisCommandArgv(c, argv.size(), argv.data(), nullptr); //= read each:{ids[]}

    std::ostringstream all;
    all << "all:";
    std::copy(ids.begin(), ids.end(), std::ostream_iterator<std::string>(all, "+"));
    redisCommand(c, "GET %s", all.str().c_str()); //= read all:{ids[]...}+
}
