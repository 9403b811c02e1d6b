#include "system/yaml.h"

#include <yaml.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"

namespace tpuresolve::inline v1 {

namespace {

struct Libyaml {
  BundledLibrary library{"libyaml-0.so.2"};
  TPURESOLVE_IMPORT_BUNDLED(begin, yaml_parser_initialize);
  TPURESOLVE_IMPORT_BUNDLED(set_input, yaml_parser_set_input_string);
  TPURESOLVE_IMPORT_BUNDLED(parse, yaml_parser_parse);
  TPURESOLVE_IMPORT_BUNDLED(delete_event, yaml_event_delete);
  TPURESOLVE_IMPORT_BUNDLED(end, yaml_parser_delete);
  bool usable = library.complete();
};

const YamlNode& MissingNode() {
  // Shared by all threads, and never destroyed.
  static const YamlNode& missing = *new YamlNode();
  return missing;
}

std::string AsString(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// libyaml's own tree has no limits, and so this one is built from its events.
class DocumentBuilder {
 public:
  // Returns what is wrong; empty if nothing is.
  std::string Take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return TakeScalar(event);
      case YAML_SEQUENCE_START_EVENT:
        return Open(YamlNode::Kind::kList, event,
                    event.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT:
        return Open(YamlNode::Kind::kMap, event,
                    event.data.mapping_start.anchor);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return Close();
      case YAML_ALIAS_EVENT:
        return TakeAlias(AsString(event.data.alias.anchor));
      default:
        return "";
    }
  }

  const YamlNode& root() const {
    return root_ != nullptr ? *root_ : MissingNode();
  }

 private:
  struct Built {
    YamlNode* node = nullptr;
    std::string anchor;
    size_t size = 1;  // With its aliases written out.
    size_t depth = 1;
  };

  YamlNode* NewNode(YamlNode::Kind kind, const yaml_event_t& event) {
    return &nodes_.emplace_back(
        YamlNode{kind, static_cast<int>(event.start_mark.line) + 1});
  }

  std::string TakeScalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    YamlNode* node = NewNode(YamlNode::Kind::kText, event);
    node->text.assign(reinterpret_cast<const char*>(scalar.value),
                      scalar.length);
    if (scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        (node->text.empty() || node->text == "~" || node->text == "null"))
      node->kind = YamlNode::Kind::kMissing;
    return Place({node, AsString(scalar.anchor)});
  }

  std::string Open(YamlNode::Kind kind, const yaml_event_t& event,
                   const yaml_char_t* anchor) {
    open_.push_back({NewNode(kind, event), AsString(anchor)});
    return open_.size() > kMaxNesting ? TooDeep() : "";
  }

  std::string Close() {
    const Built built = open_.back();
    open_.pop_back();
    return Place(built);
  }

  std::string TakeAlias(const std::string& name) {
    const auto found = anchors_.find(name);
    if (found == anchors_.end())
      return Format("no anchor &{} comes before its alias", Excerpt(name));
    return Place(found->second);
  }

  std::string Place(const Built& built) {
    if (!built.anchor.empty())
      anchors_[built.anchor] = {built.node, "", built.size, built.depth};
    if (open_.empty()) {
      root_ = built.node;
      return "";
    }
    Built& parent = open_.back();
    const bool is_key = parent.node->kind == YamlNode::Kind::kMap &&
                        parent.node->keys.size() == parent.node->items.size();
    (is_key ? parent.node->keys : parent.node->items).push_back(built.node);
    parent.size += built.size;
    parent.depth = std::max(parent.depth, built.depth + 1);
    if (parent.depth > kMaxNesting) return TooDeep();
    // A document without aliases is as large as its text, and that has a limit.
    if (parent.size <= nodes_.size() + kMaxYamlNodes &&
        nodes_.size() <= 2 * kMaxValues)
      return "";
    return Format(
        "it is past the limit of {} values from aliases, or {} in all",
        kMaxYamlNodes, 2 * kMaxValues);
  }

  static std::string TooDeep() {
    return Format("it is nested deeper than the limit of {} levels",
                  kMaxNesting);
  }

  std::deque<YamlNode> nodes_;
  std::vector<Built> open_;
  std::map<std::string, Built> anchors_;
  const YamlNode* root_ = nullptr;
};

std::optional<YamlError> ReadDocuments(
    const Libyaml& yaml, yaml_parser_t& parser, std::string_view text,
    const std::function<void(const YamlNode&)>& take) {
  DocumentBuilder document;
  while (true) {
    yaml_event_t event;
    if (yaml.parse(&parser, &event) == 0) {
      const auto line = parser.error == YAML_READER_ERROR
                            ? static_cast<size_t>(std::ranges::count(
                                  text.substr(0, parser.problem_offset), '\n'))
                            : parser.problem_mark.line;
      return YamlError{
          static_cast<int>(line) + 1,
          Format("{}{}{}",
                 parser.problem != nullptr ? parser.problem : "out of memory",
                 parser.context != nullptr ? " " : "",
                 parser.context != nullptr ? parser.context : "")};
    }
    const yaml_event_type_t type = event.type;
    YamlError error{static_cast<int>(event.start_mark.line) + 1,
                    document.Take(event)};
    yaml.delete_event(&event);
    if (!error.what.empty()) return error;
    if (type == YAML_STREAM_END_EVENT) return std::nullopt;
    if (type != YAML_DOCUMENT_END_EVENT) continue;
    take(document.root());
    document = {};
  }
}

}  // namespace

const YamlNode& YamlNode::operator[](std::string_view key) const {
  // Of a key that is given twice, Kubernetes takes the last.
  for (size_t i = keys.size(); i-- > 0;) {
    if (keys[i]->text == key) return *items[i];
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i]->text != "<<") continue;
    for (const YamlNode* merged : items[i]->kind == Kind::kList
                                      ? items[i]->items
                                      : std::vector{items[i]}) {
      if (const YamlNode& found = (*merged)[key]) return found;
    }
  }
  return MissingNode();
}

const YamlNode& YamlNode::At(std::string_view path) const {
  const auto [key, rest] = Cut(path, ".");
  return path.empty() ? *this : (*this)[key].At(rest);
}

int YamlNode::LineOf(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &YamlNode::text);
  return found != keys.end() ? (*found)->line : line;
}

absl::StatusOr<std::optional<YamlError>> ReadYaml(
    std::string_view text, const LoadGuard& guard,
    const std::function<void(const YamlNode&)>& take) {
  const Libyaml* yaml = Load<Libyaml>(guard);
  yaml_parser_t parser;
  if (yaml == nullptr || yaml->begin(&parser) == 0)
    return Error(Code::kFailedPrecondition,
                 "cannot be read, since libyaml could not be loaded (apt-get "
                 "install libyaml-0-2)");
  yaml->set_input(
      &parser,
      reinterpret_cast<const unsigned char*>(text.empty() ? "" : text.data()),
      text.size());
  std::optional<YamlError> error = ReadDocuments(*yaml, parser, text, take);
  yaml->end(&parser);
  return error;
}

}  // namespace tpuresolve::inline v1
