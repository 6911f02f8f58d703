#include <cstddef>

#include "oddeven/oddeven.cuh"
#include "workload.hpp"

namespace benchmark {
namespace {

template <class Data>
Contender sort_with(const Workload& work, oddeven::InputFor<Data> in, Data out) {
  const oddeven::Workspace workspace{work.scratch, work.scratch_bytes};
  return {"oddeven", [=] {
            return work.length != 0
                       ? oddeven::sort_rows(in, out, work.sequences, work.length, workspace)
                       : oddeven::sort_segments(in, out, work.n, work.offsets, work.sequences,
                                                workspace);
          }};
}

}  // namespace

template <class Element>
Contenders oddeven_sorts(const Workload& work) {
  const auto* const in = static_cast<const typename Element::Key*>(work.keys_in);
  auto* const out = static_cast<typename Element::Key*>(work.keys_out);
  if constexpr (Element::kHasValues) {
    return {
        sort_with(work, oddeven::pairs(in, work.values_in), oddeven::pairs(out, work.values_out))};
  } else {
    return {sort_with(work, in, out)};
  }
}

template Contenders oddeven_sorts<ODDEVEN_ELEMENT>(const Workload&);

}  // namespace benchmark
