#pragma once

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// cuDNN's headers, beside each toolkit of `inventory` and in the system's directories.
void probe_cudnn(Survey& survey, Inventory& inventory);

}  // namespace cuready
