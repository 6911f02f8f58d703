#pragma once

#include <vector>

// Odd-even transposition sort. Even phases put the pairs (0, 1), (2, 3)... in order, and odd phases
// the pairs (1, 2), (3, 4)... After as many phases as there are keys, the keys are sorted. The
// pairs of one phase are independent, which is what a GPU needs.

void sort_on_cpu(std::vector<int>& keys);

/// Throws std::runtime_error if any CUDA call fails.
void sort_on_gpu(std::vector<int>& keys);
