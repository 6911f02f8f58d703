#include <cstddef>
#include <type_traits>

#include "oddeven/oddeven.cuh"
#include "workload.hpp"

namespace benchmark {
namespace {

template <class Data>
Contenders sorts_of(const Workload& work, oddeven::InputFor<Data> in, Data out) {
  const auto sort = [=](oddeven::Workspace workspace) {
    return work.length != 0
               ? oddeven::sort_rows(in, out, work.sequences, work.length, workspace)
               : oddeven::sort_segments(in, out, work.n, work.offsets, work.sequences, workspace);
  };
  Contenders sorts{{"oddeven", [=] { return sort({work.scratch, work.scratch_bytes}); }}};
  constexpr bool with_values = !std::is_pointer_v<Data>;
  if (work.sequences == 1) {
    sorts.push_back({"without workspace", [=] { return sort({}); }});
    if (with_values) {
      sorts.push_back({"stable without workspace", [=] {
                         return oddeven::sort(in, out, work.n, {}, nullptr, oddeven::stable());
                       }});
    }
  }
  return sorts;
}

}  // namespace

template <class Element>
Contenders oddeven_sorts(const Workload& work) {
  const auto* const in = static_cast<const typename Element::Key*>(work.keys_in);
  auto* const out = static_cast<typename Element::Key*>(work.keys_out);
  if constexpr (Element::has_values) {
    return sorts_of(work, oddeven::pairs(in, work.values_in), oddeven::pairs(out, work.values_out));
  } else {
    return sorts_of(work, in, out);
  }
}

template Contenders oddeven_sorts<ODDEVEN_ELEMENT>(const Workload&);

}  // namespace benchmark
