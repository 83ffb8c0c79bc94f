#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>
#include <fmt/format.h>
#include <hiredis/hiredis.h>

#include <iomanip>
#include <iterator>
#include <sstream>
#include <string>

void strings(redisContext *c, const std::string &name, long id)
{
    std::string key = "id:" + std::to_string(id);
    key.append(":").append(name);
    key.push_back('!');
    key.insert(0, "app:");
    redisCommand(c, "GET %b", key.data(), key.size()); //= read app:id:{id}:{name}!
}

void streams(redisContext *c, const std::string &name, unsigned id)
{
    std::ostringstream key;
    key << "stream:" << std::hex << std::setw(8) << std::setfill('0') << id << ':' << name;
    redisCommand(c, "GET %s", key.str().c_str()); //= read stream:{id}:{name}
    key.str("");
    key << "again:" << std::hash<std::string>{}(name);
    redisCommand(c, "GET %s", key.str().c_str()); //= read again:{hash(name)}
}

void formats(redisContext *c, const std::string &name, int id)
{
    std::string key = fmt::format("fmt:{1}:{0}", name, id);
    fmt::format_to(std::back_inserter(key), ":{}", "end");
    redisCommand(c, "GET %s", key.c_str()); //= read fmt:{id}:{name}:end
    key = absl::StrCat("absl:", id);
    absl::StrAppend(&key, absl::Substitute(":$0", name));
    redisCommand(c, "GET %s", key.c_str()); //= read absl:{id}:{name}
}
