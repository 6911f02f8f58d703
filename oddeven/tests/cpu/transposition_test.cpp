// The textbook sorts, on the emulator.

#include "transposition_properties.cuh"
