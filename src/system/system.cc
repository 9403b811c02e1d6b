#include "system/system.h"

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace tpuresolve::inline v1 {

Filter KeepLines(std::function<bool(std::string_view)> wanted) {
  return [wanted = std::move(wanted)](std::string_view text) {
    std::string kept;
    for (const std::string_view line : SplitList(text, "\r\n")) {
      if (wanted(line)) kept.append(line).push_back('\n');
    }
    return kept;
  };
}

std::string HttpResponse::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::string System::Env(const std::string& name) {
  return std::string(Unquote(RawEnv(name).value_or("")));
}

std::pair<std::string, std::string> System::FirstEnv(const Strings& names) {
  for (const std::string& name : names) {
    if (std::string value = Env(name); !value.empty())
      return {name, std::move(value)};
  }
  return {};
}

std::string System::ReadText(const std::string& path, const Filter& keep) {
  return std::string(Trim(ReadFile(path, keep).value_or("")));
}

}  // namespace tpuresolve::inline v1
