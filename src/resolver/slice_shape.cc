#include "resolver/slice_shape.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "topology/spelling.h"

namespace tpuresolve::inline v1 {
namespace {

bool FitsHardware(const Generation* claimed, const LocalChips& local) {
  if (claimed == nullptr) return false;
  return local.generation == nullptr || claimed == local.generation ||
         claimed->twin == local.generation->name;
}

void RecordShape(const Slice& slice, const std::string& size_source,
                 const std::string& shape_source, Host& host) {
  host.slice = slice;
  host.hosts = slice.Hosts();
  host.sources["accelerator_type"] = host.sources["slice"] = size_source;
  host.sources["topology"] =
      shape_source.empty() ? "the default shape of the type" : shape_source;
  host.sources["wrap"] = "the rule for the shape";
}

class ShapeJudge {
 public:
  ShapeJudge(const HintLayers& layers, Host& host)
      : layers_(layers),
        local_(host.local),
        host_(host),
        generation_(host.generation) {}

  void Decide() {
    if (generation_ == nullptr || generation_->dimensions == 0)
      return PassTypeThrough();
    for (const SliceHints& layer : layers_) WeighStatements(layer);
    for (const SliceHints& layer : layers_)
      Offer(ShapeFromBounds(layer), layer.host_bounds);
    for (const SliceHints& layer : layers_) {
      const int chips = ParseMachineType(layer.machine_type.value).chips;
      if (chips_ == 0 && (chips == 1 || chips == 8))
        SetSize(chips, layer.machine_type.source);
    }
    const auto shape = shape_ ? *shape_ : DefaultShape(*generation_, chips_);
    const auto slice = shape.ok()
                           ? MakeSlice(*generation_, *shape, ChipsPerHost())
                           : shape.status();
    if (!slice.ok()) return;
    RecordShape(*slice, size_source_,
                shape_hint_ == nullptr ? "" : shape_hint_->source, host_);
    ApplyStatedWrap();
  }

 private:
  // With no rules to check it against, the cloud's word is repeated as it is.
  void PassTypeThrough() {
    for (const SliceHints& layer : layers_) {
      if (host_.stated_type || !IsWord(layer.type.value, "-_")) continue;
      host_.stated_type = layer.type.value;
      host_.sources["accelerator_type"] = layer.type.source;
    }
  }

  bool HoldsLocalChips(const Hint& hint, int chips) {
    const int available = local_.Available();
    if (chips < available)
      Add(host_.findings,
          InconsistentHint(hint,
                           Format("that is {}, and this host alone has {}",
                                  Count(chips, "chip"), available)));
    return chips >= available;
  }

  std::optional<AcceleratorType> StatedType(const Hint& hint) {
    if (!hint) return std::nullopt;
    const auto type = ParseAcceleratorType(hint.value);
    if (!type.ok()) {
      Add(host_.findings, InvalidHint(hint, Message(type.status())));
    } else if (type->generation != generation_) {
      Add(host_.findings, InconsistentHint(hint, Format("the chips here are {}",
                                                        generation_->name)));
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
        shape.ok() ? MakeSlice(*generation_, *shape).status() : shape.status();
    if (!verdict.ok()) Add(host_.findings, InvalidHint(hint, Message(verdict)));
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
    if (Volume(shape) > kMaxChips || !MakeSlice(*generation_, shape).ok())
      return std::nullopt;
    return shape;
  }

  void WeighStatements(const SliceHints& layer) {
    std::optional<AcceleratorType> type = StatedType(layer.type);
    std::optional<Extent> shape = StatedShape(layer.topology);
    if (type && shape && Volume(*shape) != type->chips) {
      const bool bounds_back_shape = ShapeFromBounds(layer) == shape;
      if (!RunsAlone(layers_.front())) {
        Add(host_.findings,
            InconsistentHint(
                bounds_back_shape ? layer.type : layer.topology,
                Format("it contradicts {}",
                       (bounds_back_shape ? layer.topology : layer.type)
                           .Quoted())));
      }
      bounds_back_shape ? type.reset() : shape.reset();
    }
    if (type && chips_ == 0) SetSize(type->chips, layer.type.source);
    Offer(shape, layer.topology);
    if (type) Offer(type->shape, layer.type);
  }

  void SetSize(int chips, const std::string& source) {
    chips_ = chips;
    size_source_ = source;
  }

  // A shape of another size is one that a stronger layer has overridden.
  void Offer(const std::optional<Extent>& shape, const Hint& hint) {
    if (!shape || shape_ || !MakeSlice(*generation_, *shape).ok()) return;
    if (chips_ == 0) SetSize(Volume(*shape), hint.source);
    if (Volume(*shape) != chips_) return;
    shape_ = shape;
    shape_hint_ = &hint;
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
      if (!layer.wrap || &layer.topology != shape_hint_) continue;
      const auto flags = SplitList(layer.wrap.value);
      if (flags.size() != 3 ||
          !std::ranges::all_of(flags, [](std::string_view flag) {
            return ParseBool(flag).has_value();
          })) {
        return Add(host_.findings,
                   InvalidHint(layer.wrap, "it is not three booleans"));
      }
      host_.slice->wrap = {*ParseBool(flags[0]), *ParseBool(flags[1]),
                           *ParseBool(flags[2])};
      host_.sources["wrap"] = layer.wrap.source;
    }
  }

  const HintLayers& layers_;
  const LocalChips& local_;
  Host& host_;
  const Generation* generation_;
  int chips_ = 0;
  std::optional<Extent> shape_;
  std::string size_source_;
  const Hint* shape_hint_ = nullptr;
};

}  // namespace

ChosenGeneration ChooseGeneration(const HintLayers& layers,
                                  const LocalChips& local) {
  const ChosenGeneration by_id{local.generation, "PCI id"};
  for (const SliceHints& layer : layers) {
    const std::array<ChosenGeneration, 3> claims = {
        {{GenerationOfType(layer.type.value), layer.type.source},
         {GenerationOfGkeLabel(layer.gke_accelerator.value),
          layer.gke_accelerator.source},
         {ParseMachineType(layer.machine_type.value).generation,
          layer.machine_type.source}}};
    for (const ChosenGeneration& claim : claims) {
      if (FitsHardware(claim.generation, local))
        return claim.generation == local.generation ? by_id : claim;
    }
  }
  return by_id;
}

void DecideShape(const HintLayers& layers, Host& host) {
  const ChosenGeneration chosen = ChooseGeneration(layers, host.local);
  host.generation = chosen.generation;
  if (host.generation != nullptr) host.sources["generation"] = chosen.source;
  ShapeJudge(layers, host).Decide();
}

void InferShapeFromChips(Host& host) {
  const int chips = host.local.Total();
  if (host.slice || host.generation == nullptr || (chips != 1 && chips != 8))
    return;
  const auto slice = MakeSlice(*host.generation, *GridOfChips(chips));
  if (slice.ok() && slice->Hosts() == 1)
    RecordShape(*slice, "the number of chips on the PCI bus", "", host);
}

}  // namespace tpuresolve::inline v1
