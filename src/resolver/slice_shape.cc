#include "resolver/slice_shape.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "topology/shape.h"

namespace tpuresolve::inline v1 {
namespace {

struct Machine {
  const Generation* generation = nullptr;
  int chips = 0;
};

// "ct6e-standard-4t", also with a "-tpu" suffix.
Machine ParseMachineType(const std::string& text) {
  const auto parts = SplitList(text, "-");
  if (parts.size() < 3 || !parts[2].ends_with('t')) return {};
  return {GenerationOfMachineFamily(parts[0]),
          ParseInt(Cut(parts[2], "t").first).value_or(0)};
}

bool FitsHardware(const Generation* claimed, const LocalChips& local) {
  if (claimed == nullptr) return false;
  return local.generation == nullptr || claimed == local.generation ||
         claimed->twin == local.generation->name;
}

void RecordShape(const Topology& topology, const std::string& size_source,
                 const std::string& shape_source, Tpu& tpu) {
  ApplyTopology(topology, tpu);
  tpu.sources["accelerator_type"] = tpu.sources["slice"] = size_source;
  tpu.sources["topology"] =
      shape_source.empty() ? "the default shape of the type" : shape_source;
  tpu.sources["wrap"] = "the rule for the shape";
}

class ShapeJudge {
 public:
  ShapeJudge(const HintLayers& layers, const LocalChips& local, Tpu& tpu)
      : layers_(layers), local_(local), tpu_(tpu) {}

  void Decide() {
    ChooseGeneration();
    if (generation_ == nullptr || generation_->dimensions == 0)
      return PassTypeThrough();
    for (const SliceHints& layer : layers_) WeighStatements(layer);
    for (const SliceHints& layer : layers_)
      Offer(ShapeFromBounds(layer), layer.host_bounds.source);
    for (const SliceHints& layer : layers_) {
      const int chips = ParseMachineType(layer.machine_type.value).chips;
      if (chips_ == 0 && (chips == 1 || chips == 8))
        SetSize(chips, layer.machine_type.source);
    }
    const auto shape = shape_ ? *shape_ : DefaultShape(*generation_, chips_);
    const auto topology =
        shape.ok() ? MakeTopology(*generation_, *shape, ChipsPerHost())
                   : shape.status();
    if (!topology.ok()) return;
    RecordShape(*topology, size_source_, shape_source_, tpu_);
    ApplyStatedWrap();
  }

 private:
  void ChooseGeneration() {
    generation_ = local_.generation;
    std::string source = "PCI id";
    for (const SliceHints& layer : layers_) {
      const std::array<std::pair<const Generation*, const Hint*>, 3> claims = {
          {{GenerationOfType(layer.type.value), &layer.type},
           {GenerationOfGkeLabel(layer.gke_accelerator.value),
            &layer.gke_accelerator},
           {ParseMachineType(layer.machine_type.value).generation,
            &layer.machine_type}}};
      const auto* claim = std::ranges::find_if(claims, [&](const auto& entry) {
        return FitsHardware(entry.first, local_);
      });
      if (claim == claims.end()) continue;
      if (claim->first != generation_) source = claim->second->source;
      generation_ = claim->first;
      break;
    }
    if (generation_ == nullptr) return;
    tpu_.generation = generation_->name;
    tpu_.sources["generation"] = source;
  }

  // With no rules to check it against, the cloud's word is repeated as it is.
  void PassTypeThrough() {
    for (const SliceHints& layer : layers_) {
      if (tpu_.accelerator_type || !IsWord(layer.type.value, "-_")) continue;
      tpu_.accelerator_type = layer.type.value;
      tpu_.sources["accelerator_type"] = layer.type.source;
    }
  }

  bool HoldsLocalChips(const Hint& hint, int chips) {
    const int available = CountChips(local_.chips, &Chip::available);
    if (chips < available)
      ReportInconsistent(tpu_, hint,
                         Format("that is {}, and this host alone has {}",
                                Count(chips, "chip"), available));
    return chips >= available;
  }

  std::optional<AcceleratorType> StatedType(const Hint& hint) {
    if (!hint) return std::nullopt;
    const auto type = ParseAcceleratorType(hint.value);
    if (!type.ok()) {
      ReportInvalid(tpu_, hint, Message(type.status()));
    } else if (type->generation != generation_) {
      ReportInconsistent(tpu_, hint,
                         Format("the chips here are {}", generation_->name));
    } else if (HoldsLocalChips(hint, type->chips)) {
      return *type;
    }
    return std::nullopt;
  }

  std::optional<Extent> StatedShape(const Hint& hint) {
    if (!hint) return std::nullopt;
    const auto shape =
        ParseExtent(Cut(hint.value, "_").first);  // Drops "_twisted".
    const absl::Status verdict =
        shape.ok() ? MakeTopology(*generation_, *shape).status()
                   : shape.status();
    if (!verdict.ok()) ReportInvalid(tpu_, hint, Message(verdict));
    if (!verdict.ok() || !HoldsLocalChips(hint, Volume(*shape)))
      return std::nullopt;
    return *shape;
  }

  // Bounds are often overridden for one process, so they count only while they
  // describe the whole of this host.
  std::optional<Extent> ShapeFromBounds(const SliceHints& layer) const {
    const auto hosts = ParseExtent(layer.host_bounds.value);
    const auto chips = ParseExtent(layer.chip_bounds.value);
    if (!hosts.ok() || !chips.ok() ||
        Volume(*chips) != std::ssize(local_.chips) || Volume(*chips) > 8)
      return std::nullopt;
    const Extent shape = {(*hosts)[0] * (*chips)[0], (*hosts)[1] * (*chips)[1],
                          (*hosts)[2] * (*chips)[2]};
    if (Volume(shape) > kMaxChips || !MakeTopology(*generation_, shape).ok())
      return std::nullopt;
    return shape;
  }

  void WeighStatements(const SliceHints& layer) {
    std::optional<AcceleratorType> type = StatedType(layer.type);
    std::optional<Extent> shape = StatedShape(layer.topology);
    if (type && shape && Volume(*shape) != type->chips) {
      const bool bounds_back_shape = ShapeFromBounds(layer) == shape;
      if (!RunsAlone(layers_.front())) {
        ReportInconsistent(
            tpu_, bounds_back_shape ? layer.type : layer.topology,
            Format("it contradicts {}",
                   (bounds_back_shape ? layer.topology : layer.type).Quoted()));
      }
      bounds_back_shape ? type.reset() : shape.reset();
    }
    if (type && chips_ == 0) SetSize(type->chips, layer.type.source);
    Offer(shape, layer.topology.source);
    if (type) Offer(type->shape, layer.type.source);
  }

  void SetSize(int chips, const std::string& source) {
    chips_ = chips;
    size_source_ = source;
  }

  // A shape of another size is one that a stronger layer has overridden.
  void Offer(const std::optional<Extent>& shape, const std::string& source) {
    if (!shape || shape_ || !MakeTopology(*generation_, *shape).ok()) return;
    if (chips_ == 0) SetSize(Volume(*shape), source);
    if (Volume(*shape) != chips_) return;
    shape_ = shape;
    shape_source_ = source;
  }

  // Eight chips are one VM or two. Four on the bus mean two, unless something
  // says that this VM should have had eight.
  int ChipsPerHost() const {
    const bool stated_eight =
        std::ranges::any_of(layers_, [](const SliceHints& layer) {
          return Volume(
                     ParseExtent(layer.chip_bounds.value).value_or(Extent{})) ==
                     8 ||
                 ParseMachineType(layer.machine_type.value).chips == 8;
        });
    return stated_eight || local_.chips.size() > kPodChipsPerHost
               ? 8
               : kPodChipsPerHost;
  }

  // Only the layer that gave the shape can speak of its wrap-around.
  void ApplyStatedWrap() {
    for (const SliceHints& layer : layers_) {
      if (!layer.wrap || layer.topology.source != shape_source_ ||
          shape_source_.empty())
        continue;
      const auto flags = SplitList(layer.wrap.value);
      if (flags.size() != 3 ||
          !std::ranges::all_of(flags, [](std::string_view flag) {
            return ParseBool(flag).has_value();
          })) {
        return ReportInvalid(tpu_, layer.wrap, "it is not three booleans");
      }
      tpu_.wrap = {*ParseBool(flags[0]), *ParseBool(flags[1]),
                   *ParseBool(flags[2])};
      tpu_.sources["wrap"] = layer.wrap.source;
    }
  }

  const HintLayers& layers_;
  const LocalChips& local_;
  Tpu& tpu_;
  const Generation* generation_ = nullptr;
  int chips_ = 0;
  std::optional<Extent> shape_;
  std::string size_source_;
  std::string shape_source_;
};

}  // namespace

void DecideShape(const HintLayers& layers, const LocalChips& local, Tpu& tpu) {
  ShapeJudge(layers, local, tpu).Decide();
}

void InferShapeFromChips(const LocalChips& local, Tpu& tpu) {
  const int chips = static_cast<int>(local.chips.size());
  const Generation* generation = GenerationNamed(tpu.generation.value_or(""));
  if (tpu.topology || generation == nullptr || (chips != 1 && chips != 8))
    return;
  const auto topology = DescribeTopology(TypeName(*generation, chips));
  if (topology.ok() && topology->slice.hosts == 1)
    RecordShape(*topology, "the number of chips on the PCI bus", "", tpu);
}

}  // namespace tpuresolve::inline v1
