#pragma once

#include <span>
#include <string>

#include "output/report.hpp"
#include "remote/jobs/job.hpp"

namespace cuready::remote {

Json job_json(const Job& job);
/// "Job 3 is running.", with its line end.
std::string job_sentence(const Job& job);

Report job_list_report(std::span<const Job> jobs);
/// It has an error if the job has failed, or if its state is unknown.
Report job_status_report(const Job& job);
/// The same to follow the job's output, with the program's exit status as its own.
Report job_end_report(const Job& job);

}  // namespace cuready::remote
