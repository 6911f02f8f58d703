// The textbook sorts, on a GPU.

#include "transposition_properties.cuh"
