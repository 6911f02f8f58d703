#pragma once

#include <span>

#include "build/build_tree.hpp"
#include "build/products.hpp"

namespace cuready::build {

/// The product that should hold the tree's kernels, if the build has left them out, as setup.py
/// does when it sees no GPU and a Makefile does under `GPU=0`. Otherwise null.
///
/// A program that may compile or load its kernels when it runs is given the benefit of the doubt.
const Product* product_without_kernels(const HostReader& host, const TreeListing& listing,
                                       std::span<const Product> products);

}  // namespace cuready::build
