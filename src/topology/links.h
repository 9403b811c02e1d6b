// The links between the chips of a mesh, a torus or a twisted torus.

#ifndef TPURESOLVE_TOPOLOGY_LINKS_H_
#define TPURESOLVE_TOPOLOGY_LINKS_H_

#include <array>
#include <cstddef>
#include <optional>

#include "topology/extent.h"

namespace tpuresolve::inline v1 {

// Whether the sides are k, k and 2k, or k, 2k and 2k, for a multiple k of 4.
bool ShapeCanTwist(const Extent& shape);

struct Fabric {
  Extent shape{};
  std::array<bool, 3> wrap{};
  bool twisted = false;  // Needs ShapeCanTwist(shape), and all axes to wrap.

  // On a side of 1 or 2, wrapping joins no chips that were not joined already.
  bool Wraps(size_t axis) const { return wrap[axis] && shape[axis] > 2; }
  // Whether its wrap-around link also leads halfway around each long axis.
  bool Twists(size_t axis) const;

  // Chips are numbered with x changing fastest.
  int IndexOf(const Extent& chip) const;
  Extent ChipAt(int index) const;

  // The chip one link up (1) or down (-1) the axis.
  std::optional<Extent> Next(Extent chip, size_t axis, int direction) const;
  // The signed number of links along each axis, on a shortest path.
  Extent Route(const Extent& from, const Extent& to) const;
  int Hops(const Extent& from, const Extent& to) const;

  int NumLinks() const;
  int Diameter() const;
  int BisectionLinks() const;
};

Fabric FabricOf(const Topology& topology);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_LINKS_H_
