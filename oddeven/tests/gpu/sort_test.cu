// The property tests, on a GPU.

#include "sort_properties.cuh"
