#include "binaries/cuda_version.hpp"
#include "binaries/needs.hpp"
#include "commands/inspect/report/report.hpp"
#include "output/json_values.hpp"

namespace cuready {
namespace {

Json images_json(const std::vector<inspect::Image>& images) {
  Json ptx = Json::array();
  for (const inspect::Image& image : images) {
    if (image.kind == inspect::CodeKind::ptx) {
      ptx.push_back({{"arch", image.arch.compute()}, {"isa", image.isa().text()}});
    }
  }
  return {{"machine_code", json_of(inspect::targets_of(images, inspect::CodeKind::machine_code))},
          {"ptx", ptx},
          {"lto", json_of(inspect::targets_of(images, inspect::CodeKind::lto))}};
}

Json built_with_json(const std::optional<inspect::BuiltWith>& built_with) {
  return {{"cuda", built_with ? Json(built_with->cuda.text()) : Json()},
          {"cuda_is_exact", built_with && built_with->exact}};
}

Json inspected_binary_json(const inspect::Binary& binary) {
  Json modules = Json::array();
  for (const inspect::ModuleGroup& group : binary.modules) {
    Json entry = {{"count", group.count},
                  {"registered", group.registered},
                  {"member", json_or_null(group.member)}};
    entry.update(images_json(group.images));
    modules.push_back(entry);
  }
  Json object = {
      {"name", json_or_null(binary.name)},    {"format", inspect::name_of(binary.format)},
      {"cpu", json_or_null(binary.cpu)},      {"glibc", json_of(binary.linkage.glibc)},
      {"needed", binary.linkage.needed},      {"modules", modules},
      {"empty_modules", binary.empty_modules}};
  object.update(built_with_json(binary.built_with));
  return object;
}

Json library_load_json(const inspect::LibraryLoad& load) {
  return {{"name", load.name},
          {"source", inspect::name_of(load.source)},
          {"path", json_or_null(load.path)},
          {"needed_by", json_or_null(load.needed_by)}};
}

Json gpu_fit_json(const inspect::GpuFit& fit) {
  Json runs_from;
  if (fit.image) {
    const bool is_ptx = fit.image->kind == inspect::CodeKind::ptx;
    runs_from = is_ptx ? fit.image->arch.compute() : fit.image->arch.sm();
  }
  return {{"name", fit.gpu.name},
          {"arch", fit.gpu.arch.sm()},
          {"verdict", name_of(fit.verdict)},
          {"runs_from", runs_from}};
}

}  // namespace

Json inspection_fields(const inspect::Inspection& inspection) {
  const inspect::Contents& contents = inspection.contents;
  const DriverFacts& driver = inspection.target.driver;
  Json fields = {{"verdict", name_of(inspection.verdict)},
                 {"file", inspection.file},
                 {"format", inspect::name_of(contents.format)}};
  fields.update(images_json(inspect::all_images(contents)));
  fields.update(built_with_json(inspect::cuda_version_of(contents)));
  fields["cpus"] = inspect::cpus_of(contents);
  fields["glibc"] = json_of(inspect::glibc_of(contents));
  fields["libraries"] = json_list(inspection.libraries, library_load_json);
  fields["driver"] = {{"version", json_of(driver.version)}, {"cuda", json_of(driver.cuda)}};
  fields["gpus"] = json_list(inspection.fits, gpu_fit_json);
  fields["binaries"] = json_list(contents.binaries, inspected_binary_json);
  return fields;
}

}  // namespace cuready
