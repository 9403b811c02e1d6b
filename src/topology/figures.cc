#include "topology/figures.h"

#include <string_view>

#include "base/format.h"
#include "base/text.h"

namespace tpuresolve::inline v1 {

namespace {

std::optional<std::string> NameIn(std::string_view list, size_t position = 0) {
  const auto names = SplitList(list);
  if (position >= names.size()) return std::nullopt;
  return std::string(names[position]);
}

}  // namespace

Capacity CapacityOf(const Generation& generation, int devices) {
  const auto share = [&](auto per_chip) {
    if (per_chip) *per_chip = *per_chip / generation.devices_per_chip * devices;
    return per_chip;
  };
  const ChipFigures& chip = generation.chip;
  const PeakFlops& peak = chip.peak_flops;
  return {share(chip.hbm_bytes),
          share(chip.hbm_bytes_per_second),
          {share(peak.bf16), share(peak.int8), share(peak.fp8),
           share(peak.int4), share(peak.fp4)}};
}

SliceNames NamesOf(const Slice& slice) {
  const Generation& generation = *slice.generation;
  const size_t position =
      generation.one_host_differs && slice.Hosts() == 1 ? 1 : 0;
  SliceNames names{.gke_accelerator = NameIn(generation.gke_labels, position),
                   .runtime_version = NameIn(generation.runtime_version),
                   .image_family = NameIn(generation.image_family),
                   .device_kind = NameIn(generation.device_kinds)};
  if (const auto family = NameIn(generation.machine_families, position))
    names.machine_type = Format("{}-{}-{}t", *family, generation.machine_class,
                                slice.ChipsPerHost());
  // How these two spell a twist is unknown, and the plain name is another
  // slice.
  if (slice.twisted) return names;
  if (!generation.pathways_name.empty())
    names.pathways =
        Format("{}:{}", generation.pathways_name, slice.ShapeName());
  if (!generation.compile_only_name.empty())
    names.compile_only =
        Format("{}:{}", generation.compile_only_name, slice.ShapeName());
  return names;
}

}  // namespace tpuresolve::inline v1
