#pragma once

#include <memory>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

std::unique_ptr<Subcommand> make_job_list();
std::unique_ptr<Subcommand> make_job_status();
std::unique_ptr<Subcommand> make_job_output();
std::unique_ptr<Subcommand> make_job_wait();
std::unique_ptr<Subcommand> make_job_cancel();

}  // namespace cuready::cli
