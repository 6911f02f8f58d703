#include "commands/doctor/fleet_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>

#include "commands/doctor/doctor.hpp"
#include "compat/causes.hpp"
#include "remote/connect.hpp"
#include "remote/slurm.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// A machine to examine, and the way to it or the reason that there is none.
struct Visit {
  Target target;
  tl::expected<Transport, Finding> transport;
};

Visit plan_visit(Host& local, Console& console, Target target) {
  if (target.kind == TargetKind::slurm) {
    target.srun_options.emplace_back("--immediate=20");
  }
  Visit visit{.target = target, .transport = transport_to(local, console, target, Prompts::never)};
  if (visit.transport && target.kind == TargetKind::slurm) {
    // Its report of the queue runs local programs, which only one thread may do.
    visit.transport->on_notice = nullptr;
    visit.transport->patience = std::chrono::minutes(1);
  }
  return visit;
}

std::vector<Visit> plan_node_visits(Host& local, Console& console, const Target& cluster) {
  const auto unreached = [](Target target, Finding finding) {
    return Visit{.target = std::move(target), .transport = tl::make_unexpected(std::move(finding))};
  };
  const auto nodes = partition_nodes(local, cluster);
  if (!nodes) {
    return {unreached(cluster, finding_of(nodes.error(), cluster))};
  }
  if (nodes->empty()) {
    return {unreached(cluster, make_finding("slurm-partition-unknown",
                                            {{"target", cluster.name},
                                             {"partition", cluster.partition},
                                             {"login", cluster.login ? cluster.login->host : ""}},
                                            {"sinfo lists no node in it"}))};
  }
  std::vector<Visit> visits;
  for (const SlurmNode& node : *nodes) {
    Target target = cluster;
    target.name = node.name;
    target.srun_options.push_back("--nodelist=" + node.name);
    visits.push_back(
        node.trouble.empty()
            ? plan_visit(local, console, target)
            : unreached(target, make_finding("slurm-node-down",
                                             {{"target", node.name}, {"trouble", node.trouble}})));
  }
  return visits;
}

tl::expected<Diagnosis, Finding> pay_visit(const Visit& visit, const HostFacts& local,
                                           Console& console, const Examination& examination) {
  const Connection machine = visit.transport.and_then(
      [&](const Transport& way) { return connect_through(way, local, console, visit.target); });
  if (!machine) {
    return tl::make_unexpected(machine.error());
  }
  Diagnosis diagnosis = examination(**machine);
  if (const auto& fault = (*machine)->fault()) {
    return tl::make_unexpected(finding_of(*fault, visit.target));
  }
  return diagnosis;
}

/// Calls `work` with each index below `count`, on at most `threads` threads.
void side_by_side(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers;
  while (workers.size() < std::min(count, threads)) {
    workers.push_back(std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < count; index = next++) {
        work(index);
      }
    }));
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
}

}  // namespace

Result<std::vector<FleetMember>> examine_fleet(Host& local, Console& console,
                                               const FleetRequest& request) {
  const auto examination =
      plan_examination(local, {.toolchain = request.toolchain, .project = request.project});
  if (!examination) {
    return failure(examination.error());
  }
  std::vector<Visit> visits;
  std::vector<FleetMember> fleet;
  for (const Target& target : request.targets) {
    append(visits, request.all_nodes && target.kind == TargetKind::slurm
                       ? plan_node_visits(local, console, target)
                       : std::vector{plan_visit(local, console, target)});
    fleet.resize(visits.size(), FleetMember{.named_by = target});
  }
  console.progress(fmt::format("Examining {}...", counted(visits.size(), "machine")));
  // sshd allows one connection ten sessions, and a partition's nodes share their login host's.
  const std::size_t threads = request.all_nodes ? 8 : 64;
  side_by_side(visits.size(), threads, [&](std::size_t index) {
    fleet[index].name = visits[index].target.name;
    fleet[index].diagnosis = pay_visit(visits[index], local.facts(), console, *examination);
  });
  return fleet;
}

}  // namespace cuready::remote
