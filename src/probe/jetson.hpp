#pragma once

#include "host/survey.hpp"
#include "model/system.hpp"

namespace cuready {

/// The board, its SoC and its L4T release, if the machine is a Jetson.
void probe_jetson(Survey& survey, System& system);

}  // namespace cuready
