#pragma once

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The PCI bus, kernel modules, device nodes, and what libcuda says.
void probe_driver(Survey& survey, Inventory& inventory);

/// Adds what a run of payload/driver_query.c told, however it ended.
void read_driver_answer(const Outcome& answer, Driver& driver);

}  // namespace cuready
