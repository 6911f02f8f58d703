// The property tests, on the emulator.

#include "sort_properties.cuh"
